//! A goal in plain sight: where start and goal differ only in a few spots, each gets a small search.
//!
//! Pieces that are out of place are paired with places of the goal, and pairs that lie together
//! form a *cluster*. A search brings one cluster home and leaves the others as they are. Those that
//! fail wait for the next level, which joins clusters across wider gaps and tries harder.

mod assignment;
mod estimate;
mod pairs;
mod position;
mod search;

use self::pairs::{Pair, Pairing, clusters, total_distance};
use self::{position::Position, search::Effort};
use super::{Engine, Task, Turn};
use crate::model::{Finding, Grid, Piece, Rule, Rule::*, Step};
use crate::runtime::{Claim, Halt, Work};

/// The goal is not near if more of its places are vacant,
const MOST_PAIRS: usize = 256;
/// or if the pieces of one cluster have farther to go in all.
const FARTHEST: u32 = 64;
const LEVELS: u32 = 11;
/// Past these distances, of one cluster and of all, a goal is seldom near unless it is easy too.
const FAR_FOR_ONE: u32 = 32;
const FAR_FOR_ALL: u32 = 100;
const LEVELS_IF_FAR: u32 = 2;

pub struct Nearby;

impl Engine for Nearby {
    const NAME: &str = "nearby";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal, Doors];

    fn start(task: Task<'_>) -> Turn<'_> {
        let mut repair = None;
        Box::new(move |work| {
            if repair.is_none() {
                repair = Repair::new(task, work)?;
            }
            repair.as_mut().map_or(Ok(Finding::Nothing), |it| it.resume(work))
        })
    }
}

/// What is kept from turn to turn.
struct Repair<'a> {
    position: Position<'a>,
    steps: Vec<Step>,
    level: u32,
    levels: u32,
    /// The clusters that are yet to be tried, the next one last, and those that have failed.
    waiting: Vec<Vec<Pair>>,
    failed: Vec<Pair>,
    /// Whether a cluster has come home since the first of those failed. That may have made way.
    is_worth_retrying: bool,
    _tables: Claim<'a>,
}

impl<'a> Repair<'a> {
    /// `None` if the goal is not near.
    fn new(task: Task<'a>, work: &mut Work) -> Result<Option<Self>, Halt> {
        let (puzzle, tables) = (task.puzzle, task.claim_tables(16, 112)?);
        work.spend(puzzle.frame().area())?;
        let grid = Grid::new(puzzle, puzzle.start());
        let vacant = puzzle.goal().iter().copied().filter(|&it| !grid.holds(it));
        let vacant: Vec<Piece> = vacant.take(MOST_PAIRS + 1).collect();
        if vacant.len() > MOST_PAIRS {
            return Ok(None);
        }
        let Some(pairs) = Pairing::within(FARTHEST, puzzle, &vacant, work)? else {
            return Ok(None);
        };
        let waiting = clusters(puzzle, &pairs, 0, work)?;
        let largest = waiting.iter().map(|it| total_distance(it)).max().unwrap_or(0);
        if largest > FARTHEST {
            return Ok(None);
        }
        let is_far = largest > FAR_FOR_ONE || total_distance(&pairs) > FAR_FOR_ALL;
        Ok(Some(Self {
            position: Position::new(grid, &pairs),
            steps: Vec::new(),
            level: 0,
            levels: if is_far { LEVELS_IF_FAR } else { LEVELS },
            waiting,
            failed: Vec::new(),
            is_worth_retrying: false,
            _tables: tables,
        }))
    }

    fn resume(&mut self, work: &mut Work) -> Result<Finding, Halt> {
        let puzzle = self.position.puzzle();
        loop {
            while let Some(cluster) = self.waiting.last() {
                match self.position.bring_home(cluster, Effort::at(self.level), work)? {
                    Some(steps) => {
                        self.steps.extend(steps);
                        self.is_worth_retrying = !self.failed.is_empty();
                    }
                    None => self.failed.extend(cluster),
                }
                self.waiting.pop();
            }
            if self.failed.is_empty() {
                return Ok(Finding::Solution { steps: self.steps.clone(), optimal: None });
            }
            let level = self.level + u32::from(!self.is_worth_retrying);
            if level == self.levels {
                return Ok(Finding::Nothing);
            }
            self.waiting = clusters(puzzle, &self.failed, Effort::at(level).gap, work)?;
            (self.level, self.is_worth_retrying) = (level, false);
            self.failed.clear();
        }
    }
}
