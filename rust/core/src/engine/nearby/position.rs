//! The board, on which one cluster after another comes home.

use super::pairs::Pair;
use super::search::{Effort, Search};
use crate::model::{Grid, Puzzle, Step};
use crate::runtime::{Halt, Work};

const UNWANTED: u32 = u32::MAX;

pub struct Position<'p> {
    pub grid: Grid<'p>,
    /// The kind that each place must hold when a search ends. Other clusters wait where they are.
    pub wanted: Vec<u32>,
    pub fluid: Option<usize>,
    /// For each kind, how many of its pieces the goal places.
    pub placed: Vec<usize>,
}

impl<'p> Position<'p> {
    pub fn new(grid: Grid<'p>, pairs: &[Pair]) -> Self {
        let puzzle = grid.puzzle;
        let mut wanted = vec![UNWANTED; puzzle.frame().padded_area()];
        puzzle.goal().iter().for_each(|piece| wanted[piece.place] = piece.kind as u32);
        let (fluid, placed) = (puzzle.fluid_kind(), puzzle.census(puzzle.goal()));
        let mut position = Self { grid, wanted, fluid, placed };
        position.want(&reversed(pairs));
        position
    }

    pub fn puzzle(&self) -> &'p Puzzle {
        self.grid.puzzle
    }

    /// Wants each pair's piece at the end of its way, and no longer at the beginning.
    fn want(&mut self, pairs: &[Pair]) {
        let frame = self.puzzle().frame();
        pairs.iter().for_each(|pair| self.wanted[frame.cell_at(pair.from)] = UNWANTED);
        pairs.iter().for_each(|pair| self.wanted[frame.cell_at(pair.to)] = pair.kind);
    }

    /// Fills the cluster's places and gives the steps, or else leaves the board as it is.
    pub fn bring_home(
        &mut self,
        cluster: &[Pair],
        effort: Effort,
        work: &mut Work,
    ) -> Result<Option<Vec<Step>>, Halt> {
        let found = if effort.is_backwards && self.puzzle().has_full_goal() {
            self.search_backwards(cluster, effort, work)?
        } else {
            self.want(cluster);
            let ending = Search::new(self, cluster, effort).find(work);
            self.want(&reversed(cluster));
            ending?
        };
        if let Some(steps) = &found {
            steps.iter().for_each(|&step| _ = self.grid.play(step));
            self.want(cluster);
        }
        Ok(found)
    }

    /// With a full goal, only the cluster's own pieces stand on its places. So all can be put there.
    fn search_backwards(
        &mut self,
        cluster: &[Pair],
        effort: Effort,
        work: &mut Work,
    ) -> Result<Option<Vec<Step>>, Halt> {
        let (frame, back) = (self.puzzle().frame(), reversed(cluster));
        work.spend(frame.area())?;
        let mut pieces = self.grid.pieces().to_vec();
        for pair in cluster {
            let id = self.grid.owner(frame.cell_at(pair.from)).expect("its piece waits there");
            pieces[id].place = frame.cell_at(pair.to);
        }
        let home = Grid::new(self.puzzle(), &pieces);
        let away = std::mem::replace(&mut self.grid, home);
        let ending = Search::new(self, &back, effort).find(work);
        self.grid = away;
        Ok(ending?.map(|steps| steps.iter().rev().map(|step| step.reversed(frame)).collect()))
    }
}

fn reversed(pairs: &[Pair]) -> Vec<Pair> {
    pairs.iter().map(|&pair| Pair { from: pair.to, to: pair.from, ..pair }).collect()
}
