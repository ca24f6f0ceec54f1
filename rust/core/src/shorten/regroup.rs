//! Reorders independent steps so that those of one piece follow each other, as one slide or move.

use super::Steps;
use crate::model::{Grid, Step};
use crate::runtime::Work;

const NONE: u32 = u32::MAX;

/// Keeps the order, but lets a piece go on for as long as the cells ahead have been left for it.
pub fn regroup(start: &Grid, steps: &[Step], work: &mut Work) -> Steps {
    let mut grid = start.clone();
    let mut latest = vec![NONE; start.pieces().len()];
    let mut left_by = vec![NONE; start.puzzle.frame().padded_area()];
    // For each step: its piece's next one, and a range of `awaited`, the steps that clear its way.
    let mut next = vec![NONE; steps.len()];
    let (mut awaited, mut bounds) = (Vec::with_capacity(steps.len()), vec![0]);
    for (index, &step) in (0..).zip(steps) {
        let (id, back) = (grid.play(step), step.reversed(start.puzzle.frame()));
        if let Some(link) = next.get_mut(std::mem::replace(&mut latest[id], index) as usize) {
            *link = index;
        }
        let shape = &grid.kind(id).shape;
        let clearers = shape.entered(step).map(|cell| left_by[cell]);
        work.spend(2 + clearers.len())?;
        awaited.extend(clearers.filter(|&other| other != NONE));
        bounds.push(awaited.len() as u32);
        shape.entered(back).for_each(|cell| left_by[cell] = index);
    }
    let mut is_done = vec![false; steps.len()];
    let mut grouped = Vec::with_capacity(steps.len());
    let awaited = |step: usize| awaited[bounds[step] as usize..bounds[step + 1] as usize].iter();
    for mut index in 0..steps.len() {
        while is_done.get(index) == Some(&false) && awaited(index).all(|&it| is_done[it as usize]) {
            is_done[index] = true;
            grouped.push(steps[index]);
            index = next[index] as usize;
        }
    }
    Ok(grouped)
}
