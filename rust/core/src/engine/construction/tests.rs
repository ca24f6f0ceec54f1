//! Attempts that pause between turns.

use super::{Attempt, Restarts, Status};
use super::{cloud::CloudAttempt, coupling::CouplingAttempt};
use super::{partial::PartialAttempt, placement::PlacementAttempt, sweep::SweepAttempt};
use crate::model::testing::{drawn, walked};
use crate::model::{Board, Direction, Puzzle, Step};
use crate::runtime::{Budget, Halt, Limits, Work};

const SHARE: u64 = 300;

fn budget(threads: usize) -> Budget {
    Budget::new(Limits { threads: Some(threads), ..Limits::default() }, None)
}

/// The solution that small turns find, and how many it takes.
fn in_turns<'a, A: Attempt<'a>>(
    puzzle: &'a Puzzle,
    budget: &'a Budget,
    turns: u64,
) -> Option<(u64, Vec<Step>)> {
    let mut restarts = Restarts::<A>::new(puzzle, budget, SHARE);
    (1..=turns).find_map(|turn| Some((turn, restarts.take_turn(SHARE).ok()?)))
}

/// Says whether the puzzle took several turns.
fn compare_turns<'a, A: Attempt<'a>>(puzzle: &'a Puzzle, budgets: &'a [Budget; 2]) -> bool {
    let found = in_turns::<A>(puzzle, &budgets[0], 400);
    assert_eq!(in_turns::<A>(puzzle, &budgets[1], 400), found);
    let Some((turns, steps)) = found else { return false };
    for budget in budgets {
        let at_once = Restarts::<A>::new(puzzle, budget, SHARE).take_turn(turns * SHARE);
        assert_eq!(at_once.as_ref(), Ok(&steps));
    }
    turns > 2
}

#[test]
fn many_small_turns_give_the_solution_of_one_large_turn_on_any_number_of_threads() {
    let (budgets, mut resumed) = ([budget(1), budget(3)], [0; 5]);
    for seed in 0..80 {
        let puzzle = &walked(seed, 12, 20).0;
        if puzzle.has_full_goal() {
            resumed[0] += usize::from(compare_turns::<SweepAttempt>(puzzle, &budgets));
            resumed[1] += usize::from(compare_turns::<PlacementAttempt>(puzzle, &budgets));
            resumed[3] += usize::from(compare_turns::<CloudAttempt>(puzzle, &budgets));
            resumed[4] += usize::from(compare_turns::<CouplingAttempt>(puzzle, &budgets));
        } else {
            resumed[2] += usize::from(compare_turns::<PartialAttempt>(puzzle, &budgets));
        }
    }
    assert!(resumed.iter().all(|&count| count >= 3), "{resumed:?}");
}

/// Rows of dominoes in the fluid, which must all move to the other half.
fn long_task(is_partial: bool) -> Puzzle {
    let mut letters = ('\u{100}'..).map(String::from);
    let mut drawing = |shift: usize, has_fluid: bool| {
        let mut cell =
            |row: usize, col: usize| match (((row + shift) % 36 / 18).max(row % 3), col % 6) {
                (0, 0) => letters.next().unwrap().repeat(2),
                (0, 1) => String::new(),
                _ if !has_fluid || (row == 1 && col < 12) => ".".into(),
                _ => letters.next().unwrap(),
            };
        let rows = (0..36).map(|row| (0..36).map(|col| cell(row, col)).collect::<String>());
        rows.collect::<Vec<_>>().join("/")
    };
    drawn(&drawing(0, true), &drawing(18, !is_partial))
}

fn check_shares<'a, A: Attempt<'a>>(puzzle: &'a Puzzle, budget: &'a Budget) {
    let mut restarts = Restarts::<A>::new(puzzle, budget, SHARE);
    let (mut given, mut most_over) = (SHARE, 0);
    while restarts.take_turn(SHARE).is_err() {
        most_over = most_over.max(restarts.spent() - given);
        given += SHARE;
    }
    assert!(given > 100_000 && most_over < given / 5, "{most_over} over, of {given}");
}

#[test]
fn a_turn_ends_near_its_share() {
    let (full, partial, budget) = (long_task(false), long_task(true), budget(1));
    check_shares::<SweepAttempt>(&full, &budget);
    check_shares::<PlacementAttempt>(&full, &budget);
    check_shares::<CloudAttempt>(&full, &budget);
    check_shares::<PartialAttempt>(&partial, &budget);
}

/// The even ones never end, and the odd ones need more work than the first few may take.
struct Slow<'a>(u64, Work<'a>);

impl<'a> Attempt<'a> for Slow<'a> {
    const WORK_PER_CELL: u64 = 0;

    fn new(_: &'a Puzzle, number: u64, _: u64, work: Work<'a>) -> Self {
        Self(number, work)
    }

    fn go_on(&mut self) -> Result<Status, Halt> {
        self.1.spend(100)?;
        Ok(match self.0 % 2 == 1 && self.1.spent() > 5 * SHARE {
            true => Status::Solved(vec![Step::new(0, Direction::Up); self.0 as usize]),
            false => Status::Unfinished,
        })
    }

    fn work(&self) -> &Work<'a> {
        &self.1
    }
}

#[test]
fn a_hopeless_attempt_is_dropped_and_later_ones_may_take_longer() {
    let (puzzle, budget) = (drawn("a.", ".a"), budget(2));
    assert_eq!(in_turns::<Slow>(&puzzle, &budget, 100).unwrap().1.len(), 7);
}

#[test]
fn a_paused_attempt_keeps_its_memory_claimed() {
    let (puzzle, budget) = (long_task(false), budget(1));
    let mut restarts = Restarts::<SweepAttempt>::new(&puzzle, &budget, SHARE);
    assert_eq!(restarts.take_turn(SHARE), Err(Halt::Spent));
    assert!(budget.progress().memory > 100 * puzzle.frame().area());
    drop(restarts);
    assert_eq!(budget.progress().memory, 0);
}

#[test]
fn a_board_tracks_its_holes_through_steps_and_their_undoing() {
    for seed in 0..40 {
        let (puzzle, steps) = walked(seed, 7, 20);
        let mut board = Board::new(&puzzle, puzzle.start());
        board.track_holes();
        steps.iter().for_each(|step| board.step(step.from(), step.direction()));
        for length in (0..=steps.len()).rev() {
            board.undo_to(length);
            let mut tracked = board.tracked_holes().to_vec();
            tracked.sort_unstable();
            assert!(board.frame.cells().filter(|&cell| board.is_hole(cell)).eq(tracked));
        }
    }
}
