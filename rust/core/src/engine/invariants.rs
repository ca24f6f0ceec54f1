//! The proofs of [`crate::invariant`], as engines.

use super::{Engine, Task, Turn};
use crate::invariant::jam::Jams;
use crate::invariant::{frozen, inventory, order, parity};
use crate::model::{Finding, Rule, Rule::*};

pub struct Inventory;

impl Engine for Inventory {
    const NAME: &str = "inventory";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal, Doors];

    fn start(task: Task<'_>) -> Turn<'_> {
        Box::new(move |_| Ok(inventory::prove(task.puzzle).map_or(Finding::Nothing, Finding::from)))
    }
}

pub struct Parity;

impl Engine for Parity {
    const NAME: &str = "parity";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal, Doors];
    const ONLY_PROVES: bool = true;

    fn start(task: Task<'_>) -> Turn<'_> {
        Box::new(move |_| {
            let _tables = task.budget.claim_for(parity::bytes_for(task.puzzle))?;
            Ok(parity::prove(task.puzzle).map_or(Finding::Nothing, Finding::from))
        })
    }
}

pub struct Order;

impl Engine for Order {
    const NAME: &str = "order";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal, Doors];

    fn start(task: Task<'_>) -> Turn<'_> {
        Box::new(move |work| order::decide(task.puzzle, work))
    }
}

pub struct Frozen;

impl Engine for Frozen {
    const NAME: &str = "frozen";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal, Doors];

    fn start(task: Task<'_>) -> Turn<'_> {
        Box::new(move |work| frozen::prove(task.puzzle, work))
    }
}

pub struct Jam;

impl Engine for Jam {
    const NAME: &str = "jam";
    const RULES: &[Rule] = &[Walls, Shapes, Labels, AxisLocks, PartialGoal, Doors];

    fn start(task: Task<'_>) -> Turn<'_> {
        let mut jams = None;
        Box::new(move |work| match &mut jams {
            Some(jams) => Jams::prove(jams, work),
            None => jams.insert(Jams::new(task.puzzle, work)?).prove(work),
        })
    }
}
