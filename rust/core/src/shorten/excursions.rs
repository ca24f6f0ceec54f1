//! Cuts the round trips of a whole solution.

use super::Steps;
use crate::algorithms::Excursions;
use crate::model::{Grid, Step};
use crate::runtime::Work;

pub fn cut_excursions(start: &Grid, steps: &[Step], work: &mut Work) -> Steps {
    let mut grid = start.clone();
    let mut excursions = Excursions::new(start.puzzle.frame(), start.pieces().len());
    for &step in steps {
        let id = grid.play(step);
        let shape = &grid.kind(id).shape;
        excursions.push(id, shape, step);
        work.spend(3 + shape.entered(step).len())?;
    }
    let mut kept = Vec::new();
    excursions.drain(|_, step| kept.push(step));
    Ok(kept)
}
