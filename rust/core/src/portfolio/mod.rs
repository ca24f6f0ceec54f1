//! The portfolio: gives the engines their turns, and replays whatever they find.

mod best;
mod bounds;
mod driver;
mod finish;
mod indoors;
mod methods;
mod outcome;
mod parts;
mod schedule;
mod stand_ins;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use self::bounds::metric_met;
use self::driver::Driver;
use self::finish::finish;
use self::schedule::{Schedule, has_the_schedule_for_tiles, suits_exact_search};
use self::stand_ins::StandIns;
pub use self::{outcome::*, schedule::engine_names};
use crate::engine::{OwnBounds, Switches, Task};
use crate::model::{Advice, Finding, Metric, Puzzle, Tray};
use crate::runtime::{Budget, Folder, Limits, Progress, Stop, UNBOUNDED, Watcher};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The metric in which the solution must be shortest.
    pub optimal: Option<Metric>,
    /// The metric in which it should be as short as the limits allow. It excludes `optimal` and
    /// `work_dir`.
    pub best: Option<Metric>,
    pub limits: Limits,
    /// Where exact search may keep its layers and its checkpoints.
    pub work_dir: Option<PathBuf>,
    /// Stop at the first want of memory, rather than go on in a way that may change the solution.
    pub insist: bool,
    /// Give up after the opening and so many rounds, which is at the same point on any machine.
    pub rounds: Option<u64>,
    /// For tests: give one turn to the engine of this name, and return what it finds as it is.
    pub only: Option<&'static str>,
    /// For tests: the share of that turn, or of all that follows the first solution with `best`. By
    /// default it has no bound.
    pub share: Option<u64>,
    pub switches: Switches,
}

pub fn solve(
    puzzle: &Puzzle,
    options: &Options,
    watcher: Option<Watcher>,
) -> Result<Outcome, Failure> {
    let Options { optimal: wanted, switches, .. } = *options;
    let (budget, metric) =
        (Budget::new(options.limits.clone(), watcher), wanted.unwrap_or(Metric::Moves));
    let open = |path| Folder::open(path, options.limits.disk, puzzle, metric);
    let (folder, saved_bound) = options.work_dir.as_deref().map(open).transpose()?.unzip();
    let (folder, lower_bound) = (folder.as_ref(), &saved_bound.unwrap_or(0).into());

    // A saved search is of the puzzle as it is given.
    let may_simplify = folder.is_none() && options.only.is_none();
    let simpler = if may_simplify { with_spares_alike(puzzle) } else { None };
    let (given, puzzle) = (puzzle, simpler.as_ref().unwrap_or(puzzle));

    // Only exact search can use a work folder.
    let ends_exactly = wanted.is_some() || (folder.is_some() && suits_exact_search(puzzle));
    let schedule = match options.only {
        Some(name) => Schedule::only(puzzle, name, options.share.unwrap_or(UNBOUNDED)),
        None if options.best.is_some() => Schedule::new(puzzle, false).with_beam(),
        None => Schedule::new(puzzle, ends_exactly).with_rounds(options.rounds),
    };
    let upper_bound = &usize::MAX.into();
    let task = Task { puzzle, metric, budget: &budget, folder, lower_bound, upper_bound, switches };
    // With `best`, a plain search comes first. It goes by moves, so it keeps its bounds apart.
    let bounds_of_best = OwnBounds::default();
    let stand_ins = StandIns::new(&budget);
    let mut driver = Driver::new(task, &stand_ins, options);
    let plain = driver.run(schedule);
    let (finding, cut_short) = match options.best {
        Some(metric) => {
            let task = bounds_of_best.task(puzzle, metric, &budget, switches);
            best::improve(task, &mut driver, plain, options.share.unwrap_or(UNBOUNDED))
        }
        None => (plain, None),
    };
    // The best solution is returned whatever has ended the search.
    let unlimited = options.best.map(|_| Budget::new(Limits::default(), None));
    let engine = budget.progress().engine;
    let bug = |cause: &str| Failure::Bug { engine, cause: cause.into() };
    let stopped = |stop| {
        let (tried, advice) = (driver.tried.clone(), advice(stop, task, wanted, &driver));
        Verdict::Stopped(Stopped { stop, tried, advice })
    };
    let mut verdict = match (finding, folder) {
        (Ok(Finding::Solution { steps, optimal }), _) => {
            match finish(given, steps, unlimited.as_ref().unwrap_or(&budget)) {
                Ok((slides, replay)) if replay.reaches_goal => {
                    Verdict::Solved { slides, length: replay.length, optimal }
                }
                Ok((_, replay)) => {
                    let fault = replay.fault.map(|(_, fault)| fault.to_string());
                    return Err(bug(fault.as_deref().unwrap_or("it misses the goal")));
                }
                Err(stop) => stopped(Some(stop)),
            }
        }
        (Ok(Finding::Unsolvable(_)), _) if driver.has_solution() => {
            return Err(bug("another method has found a solution"));
        }
        (Ok(Finding::Unsolvable(reason)), _) => Verdict::Unsolvable(reason),
        (Ok(Finding::Nothing), _) => stopped(None),
        (Err(Stop::Damaged(file)), Some(folder)) => return Err(folder.damaged(file).into()),
        (Err(stop), _) => stopped(Some(stop)),
    };
    let min_length = match &mut verdict {
        Verdict::Solved { length, optimal: optimal @ None, .. } => {
            let bounds = driver.bounds.at_the_end(task);
            if Metric::ALL.iter().any(|&it| bounds.get(it) > length.get(it)) {
                return Err(bug("its solution is shorter than a lower bound"));
            }
            *optimal = metric_met(*length, bounds, wanted.or(options.best))
                .filter(|_| options.only.is_none());
            optimal.is_none().then_some(bounds)
        }
        Verdict::Stopped(_) => Some(driver.bounds.at_the_end(task)).filter(|it| it.steps > 0),
        _ => None,
    };
    let answers_saved_search = match &verdict {
        Verdict::Solved { optimal, .. } => *optimal == Some(metric),
        // The saved search may be of the same boards with a partial goal.
        Verdict::Unsolvable(reason) => reason.advice() != Some(Advice::PartialGoal),
        Verdict::Stopped(_) => false,
    };
    if let Some(folder) = folder.filter(|_| answers_saved_search) {
        folder.forget();
    }
    let Progress { states, elapsed, .. } = budget.progress();
    let cut_short = cut_short.filter(|_| matches!(verdict, Verdict::Solved { optimal: None, .. }));
    Ok(Outcome { verdict, min_length, cut_short, engine, states, elapsed })
}

/// A tray in which the tiles that the goal does not name are of one kind, if they were of several.
/// It has the same solutions and far fewer positions. IDA* would gain nothing by that.
fn with_spares_alike(puzzle: &Puzzle) -> Option<Puzzle> {
    let is_partial = puzzle.allows_partial_goal() && !puzzle.has_full_goal();
    if !is_partial
        || puzzle.kinds().len() < 2
        || Tray::of(puzzle).is_none()
        || has_the_schedule_for_tiles(puzzle)
    {
        return None;
    }
    let wanted = puzzle.census(puzzle.goal());
    let named: Vec<_> = (0..wanted.len()).filter(|&kind| wanted[kind] > 0).collect();
    (named.len() + 1 < wanted.len()).then(|| puzzle.relaxed(&named, true))
}

/// What might help after a stop, beside raising the limit that was met.
fn advice(stop: Option<Stop>, task: Task, wanted: Option<Metric>, driver: &Driver) -> Vec<Advice> {
    let uses_disk = !has_the_schedule_for_tiles(task.puzzle);
    let wants_disk = stop.is_some_and(Stop::is_want_of_memory)
        && task.folder.is_none()
        && (wanted.is_some() || suits_exact_search(task.puzzle));
    let advice = [
        (
            Advice::MoreMemory,
            matches!(
                (stop, driver.shortage),
                (Some(Stop::TimeLimit(_)), Some(Stop::MemoryLimit(_)))
            ),
        ),
        (Advice::WorkDir, uses_disk && wants_disk),
        (Advice::Resume, uses_disk && task.folder.is_some_and(Folder::has_checkpoint)),
        (Advice::AnySolution, wanted.is_some()),
    ];
    advice.into_iter().filter_map(|(advice, applies)| applies.then_some(advice)).collect()
}
