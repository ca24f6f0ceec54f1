//! From an engine's steps to slides that are known to be legal, within the limits.

use std::time::Duration;

use crate::model::{Puzzle, Replay, Replayer, Slide, Step, join_steps};
use crate::runtime::{Budget, Stop, Work};

/// A solution that is in hand when the time is up gets so much longer.
const GRACE: Duration = Duration::from_millis(200);

/// Joins and replays the steps. The slides take their place, so this needs no memory.
pub fn finish(
    puzzle: &Puzzle,
    mut steps: Vec<Step>,
    budget: &Budget,
) -> Result<(Vec<Slide>, Replay), Stop> {
    budget.grant(GRACE);
    Work::unbounded(budget, |work| {
        let mut replayer = Replayer::new(puzzle);
        let (mut read, mut written) = (0, 0);
        loop {
            let Some(slide) = join_steps(puzzle.frame(), &steps[read..]).next() else { break };
            match replayer.play(slide) {
                Ok(cells) => work.spend(cells)?,
                Err(fault) => return Ok((Vec::new(), replayer.ending(Some((written, fault))))),
            }
            read += usize::from(slide.distance());
            steps[written] = bytemuck::cast(slide);
            written += 1;
        }
        steps.truncate(written);
        Ok((bytemuck::cast_vec(steps), replayer.ending(None)))
    })
}

/// Replays steps that are not yet final.
pub fn replay_steps(puzzle: &Puzzle, steps: &[Step], budget: &Budget) -> Result<Replay, Stop> {
    Work::unbounded(budget, |work| {
        let mut replayer = Replayer::new(puzzle);
        for (index, slide) in join_steps(puzzle.frame(), steps).enumerate() {
            match replayer.play(slide) {
                Ok(cells) => work.spend(cells)?,
                Err(fault) => return Ok(replayer.ending(Some((index, fault)))),
            }
        }
        Ok(replayer.ending(None))
    })
}
