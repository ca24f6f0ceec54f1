use proptest::prelude::*;

use super::*;
use crate::engine::{OwnBounds, Switches};
use crate::model::testing::{drawn, seeded, walked, walked_with_every_rule};
use crate::model::{Direction, Length, Metric, join_steps, replay};
use crate::runtime::{Limits, UNBOUNDED};

fn length(puzzle: &Puzzle, steps: &[Step]) -> Length {
    let replay = replay(puzzle, join_steps(puzzle.frame(), steps));
    assert!(replay.reaches_goal, "{:?}", replay.fault);
    replay.length
}

/// The steps, straight slides and moves that are left of steps such as "01R": row, column, way.
fn shortened(start: &str, goal: &str, steps: &str) -> [u64; 3] {
    let puzzle = drawn(start, goal);
    let step = |word: &str| {
        let &[row, col, way] = word.as_bytes() else { panic!("{word}") };
        let from = puzzle.frame().at(usize::from(row - b'0'), usize::from(col - b'0'));
        Step::new(from, Direction::ALL["UDLR".find(char::from(way)).unwrap()])
    };
    let mut steps: Vec<Step> = steps.split(' ').map(step).collect();
    length(&puzzle, &steps);
    shorten(&puzzle, &mut steps, &Budget::new(Limits::default(), None)).unwrap();
    let Length { steps, straight, moves } = length(&puzzle, &steps);
    [steps, straight, moves]
}

#[test]
fn cancels_back_and_forth_around_other_steps() {
    assert_eq!(shortened("aa./b..", "aa./.b.", "00R 10R 01L"), [1, 1, 1]);
}

#[test]
fn cuts_a_detour() {
    assert_eq!(shortened("aa../....", "..aa/....", "00D 10R 11R 12U"), [2, 1, 1]);
}

#[test]
fn leaves_like_pieces_unswapped() {
    assert_eq!(shortened("ab/c.", "ab/c.", "10R 00D 01L 11U"), [0, 0, 0]);
}

#[test]
fn drops_what_a_partial_goal_does_not_need() {
    assert_eq!(shortened("aa./b..", ".aa/...", "10R 00R 11R"), [1, 1, 1]);
}

#[test]
fn joins_slides() {
    assert_eq!(shortened("aa../b...", "..aa/..b.", "00R 10R 01R 11R"), [4, 2, 2]);
}

#[test]
fn a_stop_leaves_a_solution() {
    let (puzzle, steps) = walked(1, 8, 100);
    let short_of_time = Limits { time: Some(Duration::ZERO), ..Limits::default() };
    for limits in [short_of_time, Limits { memory: Some(100), ..Limits::default() }] {
        let mut kept = steps.clone();
        assert!(shorten(&puzzle, &mut kept, &Budget::new(limits, None)).is_err());
        assert_eq!(kept, steps);
    }
    // Wherever the clock cuts in.
    for micros in (0..60).map(|it| it * it) {
        let limits = Limits { time: Some(Duration::from_micros(micros)), ..Limits::default() };
        let mut kept = steps.clone();
        _ = shorten(&puzzle, &mut kept, &Budget::new(limits, None));
        assert!(length(&puzzle, &kept).steps <= steps.len() as u64);
    }
}

proptest! {
    #![proptest_config(seeded(600))]
    #[test]
    fn any_walk_stays_a_solution_and_gets_no_longer(seed: u64, attempts in 1..120usize, every_rule: bool) {
        let (puzzle, steps) = if every_rule { walked_with_every_rule } else { walked }(seed, 7, attempts);
        let budget = Budget::new(Limits::default(), None);
        let mut shorter = steps.clone();
        shorten(&puzzle, &mut shorter, &budget).unwrap();
        prop_assert!(length(&puzzle, &shorter).steps <= steps.len() as u64);
    }
}

/// The walk after two turns of windows, and its length before and after.
fn in_windows(
    puzzle: &Puzzle,
    walk: &[Step],
    metric: Metric,
    threads: usize,
) -> (Vec<Step>, [u64; 2]) {
    let budget = &Budget::new(Limits { threads: Some(threads), ..Limits::default() }, None);
    let bounds = OwnBounds::default();
    let task = bounds.task(puzzle, metric, budget, Switches::default());
    let (mut windows, mut steps) = (Windows::default(), walk.to_vec());
    for _ in 0..2 {
        windows.take_turn(task, &mut steps, &Work::new(budget, UNBOUNDED)).unwrap();
    }
    let lengths = [walk, &steps].map(|it| length(puzzle, it).get(metric));
    (steps, lengths)
}

#[test]
fn windows_shorten_a_walk_under_every_rule_and_alike_on_any_threads() {
    let mut sums = [0; 2];
    for seed in 0..60 {
        let ((puzzle, walk), metric) =
            (walked_with_every_rule(seed, 16, 400), Metric::ALL[seed as usize % 3]);
        let (steps, [before, after]) = in_windows(&puzzle, &walk, metric, 1);
        assert!(after <= before, "seed {seed}");
        assert!(seed % 4 > 0 || in_windows(&puzzle, &walk, metric, 3).0 == steps, "seed {seed}");
        sums = [sums[0] + before, sums[1] + after];
    }
    assert!(5 * sums[1] < 4 * sums[0], "{sums:?}");
}

#[test]
fn merging_lets_a_piece_wait_where_it_starts() {
    let puzzle = drawn("a.../..../bb..", "...a/bb../....");
    let frame = puzzle.frame();
    let steps = [
        (0, 0, Direction::Right),
        (2, 0, Direction::Up),
        (0, 1, Direction::Right),
        (0, 2, Direction::Right),
    ];
    let steps = steps.map(|(row, col, way)| Step::new(frame.at(row, col), way));
    let budget = &Budget::new(Limits::default(), None);
    let merged = merge_moves(&puzzle, Metric::Moves, &steps, &mut Work::new(budget, UNBOUNDED));
    assert_eq!([length(&puzzle, &steps).moves, length(&puzzle, &merged.unwrap()).moves], [3, 2]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn merging_keeps_a_solution_and_never_lengthens_it(seed: u64, metric in 0..3usize) {
        let ((puzzle, walk), metric) = (walked_with_every_rule(seed, 9, 200), Metric::ALL[metric]);
        let budget = &Budget::new(Limits::default(), None);
        let merged = merge_moves(&puzzle, metric, &walk, &mut Work::new(budget, UNBOUNDED)).unwrap();
        prop_assert!(length(&puzzle, &merged).get(metric) <= length(&puzzle, &walk).get(metric));
    }
}
