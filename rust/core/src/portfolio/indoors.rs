//! Lets an engine that knows no doors take a puzzle with doors, by walling them up.
//!
//! *Indoors* are the rooms of the kinds that have to move. Pieces elsewhere stay where they are. If
//! the goal wants one more there, it is brought to its *doorstep*, the nearest place indoors, and
//! goes the rest of the way alone. This may lose every solution, so it proves nothing.

use super::finish::replay_steps;
use super::schedule::Row;
use crate::engine::{Task, Turn};
use crate::invariant::inventory;
use crate::model::{Finding, Grid, Metric, Piece, Puzzle, Reach, Step};
use crate::runtime::{Halt, Stop, Work};

pub struct Indoors {
    puzzle: Puzzle,
    /// From the doorstep to the goal.
    way_out: Vec<Step>,
}

impl Indoors {
    /// For a puzzle with one goal.
    pub fn of(task: Task) -> Result<Option<Self>, Stop> {
        let puzzle = task.puzzle;
        let derived = puzzle.derived_bytes(puzzle.kinds().len(), puzzle.start().len());
        let _tables = task.budget.claim_for(derived + puzzle.table_bytes(64, 128))?;
        Work::unbounded(task.budget, |work| Self::make(puzzle, work))
    }

    /// The memory that it keeps.
    pub fn bytes(&self) -> usize {
        self.puzzle.table_bytes(1, 2 * size_of::<Piece>())
            + size_of_val(self.puzzle.kinds())
            + size_of_val(&*self.way_out)
    }

    fn make(puzzle: &Puzzle, work: &mut Work) -> Result<Option<Self>, Halt> {
        let at_start = Grid::new(puzzle, puzzle.start());
        let vacant: Vec<_> =
            puzzle.goal().iter().copied().filter(|&it| !at_start.holds(it)).collect();
        let wanted = puzzle.census(&vacant);
        let movers = puzzle.start().iter().filter(|piece| wanted[piece.kind] > 0);
        let mut walls =
            puzzle.beyond_rooms_of(movers.flat_map(|&it| puzzle.cells_of(it)).collect());
        let is_indoors = |piece: &Piece| !puzzle.cells_of(*piece).any(|cell| walls[cell]);
        let (start, fixed): (Vec<_>, Vec<_>) = puzzle.start().iter().copied().partition(is_indoors);
        let (mut goal, mut leavers): (Vec<_>, Vec<_>) =
            puzzle.goal().iter().copied().partition(is_indoors);
        let standing = Grid::new(puzzle, &fixed);
        leavers.retain(|&piece| !standing.holds(piece));
        let is_blocked = |&piece: &Piece| puzzle.cells_of(piece).any(|it| !standing.is_hole(it));
        if vacant.is_empty() || leavers.len() > 1 || goal.iter().chain(&leavers).any(is_blocked) {
            return Ok(None);
        }

        let mut way_out = Vec::new();
        if let Some(&leaver) = leavers.first() {
            let others = Grid::new(puzzle, &[&goal[..], &fixed].concat());
            let mut reach = Reach::new(puzzle);
            let step_work = 1 + puzzle.kind(leaver.kind).shape.raggedness;
            reach.try_search(
                leaver,
                Metric::Moves,
                |cell| others.is_hole(cell),
                || work.spend(step_work),
            )?;
            let mut places = reach.destinations().map(|(place, _)| Piece { place, ..leaver });
            let Some(doorstep) = places.find(is_indoors) else { return Ok(None) };
            let mut place = doorstep.place;
            for direction in reach.way_to(place).into_iter().rev() {
                way_out.push(Step::new(place, direction.opposite()));
                place = puzzle.frame().next(place, direction.opposite());
            }
            goal.push(doorstep);
        }
        fixed.iter().flat_map(|&piece| puzzle.cells_of(piece)).for_each(|cell| walls[cell] = true);
        let puzzle = puzzle.walled_up(walls).with_pieces(start, goal);
        Ok(inventory::prove(&puzzle).is_none().then_some(Self { puzzle, way_out }))
    }

    /// `task` has the puzzle with its doors.
    pub fn start<'a>(&'a self, engine: Row, task: Task<'a>) -> Option<Turn<'a>> {
        let indoors = Task { puzzle: &self.puzzle, ..task };
        let mut turn = engine.takes(&self.puzzle).then(|| (engine.start)(indoors))?;
        Some(Box::new(move |work| {
            let Finding::Solution { mut steps, .. } = turn(work)? else {
                return Ok(Finding::Nothing);
            };
            let _memory =
                task.budget.claim_for(size_of_val(&*steps) + task.puzzle.table_bytes(8, 16))?;
            steps.reserve_exact(self.way_out.len());
            steps.extend(&self.way_out);
            // A bent piece may need cells indoors to get out, and others may stand there.
            let gets_out = replay_steps(task.puzzle, &steps, task.budget)?.reaches_goal;
            Ok(if gets_out { Finding::Solution { steps, optimal: None } } else { Finding::Nothing })
        }))
    }
}
