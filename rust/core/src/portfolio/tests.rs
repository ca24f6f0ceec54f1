//! The driver at its limits, with engines that are scripted to meet them.

use std::time::Duration;

use super::*;
use crate::engine::{Engine, Turn, breadth_first::BreadthFirst};
use crate::model::testing::{drawn, walked};
use crate::model::{Direction, Step, join_steps, replay};
use crate::runtime::Halt;

const MEMORY: usize = 1 << 20;
type Script = (&'static str, schedule::Start);

/// Two steps would do.
fn detour(task: Task) -> Result<Finding, Halt> {
    use Direction::{Down, Right, Up};
    let steps = [(0, 0, Down), (1, 0, Right), (1, 1, Right), (1, 2, Up)];
    let steps = steps.map(|(row, col, way)| Step::new(task.puzzle.frame().at(row, col), way));
    Ok(Finding::Solution { steps: steps.into(), optimal: None })
}

/// Takes a part of the memory in its first turn, and keeps it.
fn keeping<'a>(
    task: Task<'a>,
    percent: usize,
    then: fn(Task) -> Result<Finding, Halt>,
) -> Turn<'a> {
    let mut claim = task.budget.claim();
    Box::new(move |_| {
        claim.set(MEMORY * percent / 100)?;
        then(task)
    })
}

const SOLVER: Script = ("solver", |task| keeping(task, 0, detour));
const LARGE_SOLVER: Script = ("large solver", |task| keeping(task, 50, detour));
const GLUTTON: Script = ("glutton", |task| keeping(task, 200, detour));
const HOARDER: Script = ("hoarder", |task| keeping(task, 50, |_| Err(Halt::Spent)));
const PLODDER: Script = ("plodder", |task| keeping(task, 0, |_| Err(Halt::Spent)));
/// Its solution comes as the time runs out.
const LATE: Script = ("late", |task| {
    keeping(task, 0, |task| {
        task.budget.halt(Stop::TimeLimit(Duration::ZERO));
        detour(task)
    })
});
const CANCELLED: Script = ("cancelled", |task| {
    keeping(task, 0, |task| {
        task.budget.halt(Stop::Cancelled);
        detour(task)
    })
});

/// The steps of the solution and whether it is called shortest, after rounds of these engines.
fn ending(round: &[Script], mut options: Options) -> Result<(usize, bool), Stop> {
    let puzzle = &drawn("aa../....", "..aa/....");
    options.limits.memory.get_or_insert(MEMORY);
    let (budget, bounds) = (&Budget::new(options.limits.clone(), None), OwnBounds::default());
    let task = bounds.task(puzzle, Metric::Steps, budget, Switches::default());
    let stand_ins = StandIns::new(budget);
    let finding = Driver::new(task, &stand_ins, &options).run(Schedule::scripted(puzzle, round))?;
    let Finding::Solution { steps, optimal } = finding else { panic!("{finding:?}") };
    let (_, replay) = finish(puzzle, steps, budget)?;
    assert!(replay.reaches_goal);
    Ok((replay.length.steps as usize, optimal.is_some()))
}

#[test]
fn an_engine_short_of_memory_steps_aside() {
    assert_eq!(ending(&[GLUTTON, SOLVER], Options::default()), Ok((2, true)));
    let insisting = Options { insist: true, ..Options::default() };
    assert_eq!(ending(&[GLUTTON, SOLVER], insisting), Err(Stop::MemoryLimit(MEMORY)));
}

#[test]
fn an_engine_that_is_crowded_out_gets_the_memory_of_the_others() {
    assert_eq!(ending(&[HOARDER, LARGE_SOLVER], Options::default()), Ok((2, true)));
}

#[test]
fn exact_search_without_a_bound_is_begun_once_and_with_all_the_memory() {
    let exact: Script = (BreadthFirst::NAME, |task| {
        assert_eq!(task.lower_bound.replace(1), 0, "a second start would lose the checkpoint");
        keeping(task, 50, detour)
    });
    assert_eq!(ending(&[HOARDER, exact], Options::default()), Ok((2, true)));
}

#[test]
fn engines_that_never_give_up_do_not_go_on_for_ever() {
    for round in [&[GLUTTON][..], &[GLUTTON, PLODDER], &[HOARDER, GLUTTON, PLODDER]] {
        assert_eq!(ending(round, Options::default()), Err(Stop::MemoryLimit(MEMORY)));
    }
}

#[test]
fn a_solution_that_cannot_be_shortened_is_returned_as_it_is() {
    assert_eq!(ending(&[LATE], Options::default()), Ok((4, false)));
    let limits = Limits { memory: Some(100), ..Limits::default() };
    assert_eq!(ending(&[SOLVER], Options { limits, ..Options::default() }), Ok((4, false)));
}

#[test]
fn it_is_no_answer_to_a_cancelled_search_or_to_one_for_the_shortest() {
    assert_eq!(ending(&[CANCELLED], Options::default()), Err(Stop::Cancelled));
    let shortest = Options { optimal: Some(Metric::Steps), ..Options::default() };
    assert_eq!(ending(&[LATE], shortest), Err(Stop::TimeLimit(Duration::ZERO)));
}

#[test]
fn finishing_in_place_is_joining_and_replaying() {
    let budget = Budget::new(Limits::default(), None);
    for seed in 0..200 {
        let (puzzle, steps) = walked(seed, 7, 60);
        let slides: Vec<_> = join_steps(puzzle.frame(), &steps).collect();
        let replayed = replay(&puzzle, slides.iter().copied());
        assert_eq!(finish(&puzzle, steps, &budget), Ok((slides, replayed)));
    }
}

#[test]
fn finishing_heeds_the_budget() {
    let (puzzle, steps) = walked(1, 8, 100);
    let limits = Limits::default();
    limits.cancel.cancel();
    assert_eq!(finish(&puzzle, steps, &Budget::new(limits, None)), Err(Stop::Cancelled));
}
