use proptest::prelude::*;

use super::*;
use crate::engine::breadth_first::BreadthFirst;
use crate::engine::{OwnBounds, Switches};
use crate::model::testing::{CLASSIC, drawn, seeded, walked_with_every_rule};
use crate::model::{join_steps, replay};
use crate::runtime::{Budget, Limits, UNBOUNDED};

const PANDEMONIUM: (&str, &str) =
    ("aabbde/aaccde/fghijk/lmmmnn/ooqrss/ppqr..", "....../....../....../....../....aa/....aa");

fn with_task<T>(puzzle: &Puzzle, metric: Metric, limits: Limits, job: impl FnOnce(Task) -> T) -> T {
    let (budget, switches) = (&Budget::new(limits, None), Switches::default());
    let result = job(OwnBounds::default().task(puzzle, metric, budget, switches));
    assert_eq!(budget.progress().memory, 0);
    result
}

fn length(task: Task, steps: &[Step]) -> usize {
    let replay = replay(task.puzzle, join_steps(task.puzzle.frame(), steps));
    assert!(replay.reaches_goal, "{:?}", replay.fault);
    replay.length.get(task.metric) as usize
}

/// Every solution that a search of this first width goes through in so many turns.
fn solutions(task: Task, width: usize, turns: u64, work: u64) -> Vec<Vec<Step>> {
    let (mut beam, mut all) = (BeamSearch::with(task, Plan::Growing(width)).unwrap(), Vec::new());
    for _ in 0..turns {
        let work = Work::new(task.budget, work / turns);
        while beam.improve(&work) == Ok(true) {
            all.extend(beam.steps());
        }
    }
    let lengths: Vec<_> = all.iter().map(|steps| length(task, steps)).collect();
    assert!(!all.is_empty() && lengths.last() <= lengths.first());
    all
}

proptest! {
    #![proptest_config(seeded(150))]

    /// It begins so narrow that it takes backward passes and meetings to get there.
    #[test]
    fn it_grows_until_it_has_a_shortest_solution(seed: u64, metric in 0..3usize) {
        let (puzzle, walk) = walked_with_every_rule(seed, 4, 40);
        prop_assume!(Beam::supports(&puzzle));
        with_task(&puzzle, Metric::ALL[metric], Limits::default(), |task| {
            let unbounded = || Work::new(task.budget, UNBOUNDED);
            let mut beam = BeamSearch::with(task, Plan::Growing(1)).unwrap();
            if seed % 3 > 0 {
                beam.adopt(&walk);
            }
            let exact = BreadthFirst::start(task)(&mut unbounded());
            let Ok(Finding::Solution { steps, .. }) = exact else { panic!("{exact:?}") };
            let fewest = length(task, &steps);
            while beam.passes.best().is_none_or(|moves| moves.len() > fewest) {
                assert_eq!(beam.improve(&unbounded()), Ok(true));
            }
            assert_eq!(length(task, &beam.steps().unwrap()), fewest);
        });
    }
}

#[test]
fn the_solutions_depend_on_neither_the_threads_nor_the_shares() {
    let puzzle = drawn(PANDEMONIUM.0, PANDEMONIUM.1);
    let found = |threads, turns, work| {
        let limits = Limits { threads: Some(threads), ..Limits::default() };
        // Four shards.
        with_task(&puzzle, Metric::Moves, limits, |task| solutions(task, 4096, turns, work))
    };
    let alone = found(1, 1, 12_000_000);
    assert_eq!(found(2, 1, 12_000_000), alone);
    assert!(found(8, 50, 12_000_000).starts_with(&alone));
}

#[test]
fn it_narrows_where_memory_is_short() {
    let puzzle = drawn(CLASSIC.0, CLASSIC.1);
    let limits = || Limits { memory: Some(1 << 20), ..Limits::default() };
    with_task(&puzzle, Metric::Moves, limits(), |task| {
        let mut beam = BeamSearch::with(task, Plan::Growing(1 << 16)).unwrap();
        assert_eq!(beam.shortest_within(&Work::new(task.budget, UNBOUNDED)), Ok(Some(81)));
    });
    with_task(&puzzle, Metric::Moves, limits(), |task| {
        let mut beam = BeamSearch::new(task).unwrap();
        let _rest = task.budget.claim_for(task.budget.memory_left()).unwrap();
        let ending = beam.shortest_within(&Work::new(task.budget, UNBOUNDED));
        assert_eq!(ending, Err(Stop::MemoryLimit(1 << 20)));
    });
}
