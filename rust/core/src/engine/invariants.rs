//! The proofs of [`crate::invariant`], as engines.

use super::{Engine, Task, Turn};
use crate::invariant::{frozen, inventory, order};
use crate::model::Rule::*;
use crate::model::{Finding, Rule};

pub struct Inventory;

impl Engine for Inventory {
    fn name(&self) -> &'static str {
        "inventory"
    }

    fn rules(&self) -> &'static [Rule] {
        &[Walls, Shapes, Labels, AxisLocks, PartialGoal]
    }

    fn start<'a>(&self, task: Task<'a>) -> Turn<'a> {
        Box::new(move |_| Ok(inventory::prove(task.puzzle).map_or(Finding::Nothing, Finding::from)))
    }
}

pub struct Order;

impl Engine for Order {
    fn name(&self) -> &'static str {
        "order"
    }

    fn rules(&self) -> &'static [Rule] {
        &[Walls, Shapes, Labels, AxisLocks, PartialGoal]
    }

    fn start<'a>(&self, task: Task<'a>) -> Turn<'a> {
        Box::new(move |work| order::decide(task.puzzle, work))
    }
}

pub struct Frozen;

impl Engine for Frozen {
    fn name(&self) -> &'static str {
        "frozen"
    }

    fn rules(&self) -> &'static [Rule] {
        &[Walls, Shapes, Labels, AxisLocks, PartialGoal]
    }

    fn start<'a>(&self, task: Task<'a>) -> Turn<'a> {
        Box::new(move |work| frozen::prove(task.puzzle, work))
    }
}
