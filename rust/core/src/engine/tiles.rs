//! Constructs a solution for tiles in a tray, a line at a time. See docs/tiles.md.

mod corner;
mod likeness;
mod numbering;
mod peeling;
mod walker;

use self::numbering::Numbering;
use super::{Engine, Task, Turn};
use crate::model::{Finding, Puzzle, Rule, Rule::*, Tray};

pub struct Tiles;

impl Engine for Tiles {
    const NAME: &str = "tiles";
    const RULES: &[Rule] = &[Walls, Labels, PartialGoal];

    fn supports(puzzle: &Puzzle) -> bool {
        Tray::of(puzzle).is_some()
    }

    fn start(task: Task<'_>) -> Turn<'_> {
        Box::new(move |work| {
            let _tables = task.claim_tables(80, 64)?;
            let tray = Tray::of(task.puzzle).expect("the puzzle is supported");
            let Some(numbering) = Numbering::of(&tray) else { return Ok(Finding::Nothing) };
            let steps = tray.in_puzzle(peeling::solve(&tray, numbering, work)?);
            Ok(Finding::Solution { steps, optimal: None })
        })
    }
}
