//! Shortens a solution a window at a time, on a board of any size and in any metric.
//!
//! A *window* is some moves that lie in a small rectangle, and can all be made before the others
//! that follow them. They solve a puzzle of that size, for which a beam may find fewer.

use std::collections::VecDeque;
use std::sync::Mutex;

use crate::engine::beam::BeamSearch;
use crate::engine::{OwnBounds, Switches, Task};
use crate::heuristic::quick_lower_bounds;
use crate::model::{Cell, Frame, Grid, Metric, Piece, Point, Puzzle, Step};
use crate::runtime::{Budget, Claim, Stop, UNBOUNDED, Work, lock};

/// A turn takes so many stretches of the solution, each for any thread.
const STRETCHES: usize = 8;
/// A stretch has so many times the moves of a window.
const WINDOWS_PER_STRETCH: usize = 5;
/// A turn goes over the whole solution to find its place, so a pass has at most so many stretches.
const MOST_STRETCHES: usize = 4000;
/// A pass that saves no more than one move in so many is followed by one of the next level.
const LEAST_GAIN: usize = 50;
const LAST_LEVEL: usize = 20;
/// A window is closed once it has put off so many times the moves that it may have.
const MOST_PUT_OFF: usize = 8;

/// How hard the windows of one pass over the solution are tried.
#[derive(Clone, Copy)]
struct Effort {
    cells: i32,
    moves: usize,
    width: usize,
}

/// Where the passes over a solution have got to.
#[derive(Default)]
pub struct Windows {
    level: usize,
    passes: usize,
    /// The steps that this pass has behind it, and the moves that it has seen and saved.
    done: usize,
    seen: usize,
    saved: usize,
}

impl Windows {
    pub fn is_finished(&self) -> bool {
        self.level > LAST_LEVEL
    }

    fn effort(&self, metric: Metric) -> Effort {
        let moves = 16 + 6 * self.level;
        Effort {
            cells: [64, 128][self.passes % 2],
            moves: if metric == Metric::Steps { 2 * moves } else { moves },
            width: 8 << (2 * self.level / 3),
        }
    }

    /// Works on the next stretches, and never lengthens the solution. At a stop, it has become as
    /// short as it is by then.
    pub fn take_turn(
        &mut self,
        task: Task,
        steps: &mut Vec<Step>,
        work: &Work,
    ) -> Result<(), Stop> {
        let Task { puzzle, metric, budget, switches, .. } = task;
        let (effort, first) = (self.effort(metric), self.done.min(steps.len()));
        let claim = budget.claim_for((STRETCHES + 2) * puzzle.table_bytes(8, 32))?;
        let (mut stretches, end) = self.next_stretches(task, steps, first, &claim)?;
        work.charge((end + STRETCHES * puzzle.frame().area() / 8) as u64);

        // Doors are walls in every window.
        let plain = puzzle.has_doors().then(|| puzzle.walled_up(puzzle.barred().to_vec()));
        let board = plain.as_ref().unwrap_or(puzzle);
        let search = Search { board, metric, effort, budget, switches, work };
        let (threads, jobs) =
            (budget.threads().min(stretches.len()), Mutex::new(stretches.iter_mut()));
        let ending = budget.in_parallel(&mut vec![(); threads], |()| {
            std::iter::from_fn(|| lock(&jobs).next()).try_for_each(|it| search.shorten(it))
        });
        let mut shorter = Vec::new();
        for Stretch { done, open, saved, .. } in stretches {
            shorter.extend(done.into_iter().chain(open.into_iter().flat_map(|run| run.steps)));
            self.saved += saved;
        }
        self.done = first + shorter.len();
        steps.splice(first..end, shorter);
        if self.done == steps.len() {
            let level = self.level + usize::from(LEAST_GAIN * self.saved <= self.seen);
            *self = Self { level, passes: self.passes + 1, ..Self::default() };
        }
        ending
    }

    /// The stretches from this step on, and where the last ends.
    fn next_stretches<'p>(
        &mut self,
        task: Task<'p>,
        steps: &[Step],
        first: usize,
        claim: &Claim,
    ) -> Result<(Vec<Stretch<'p>>, usize), Stop> {
        let Task { puzzle, metric, budget, .. } = task;
        let mut grid = Grid::new(puzzle, puzzle.start());
        for part in steps[..first].chunks(1 << 16) {
            budget.check()?;
            part.iter().for_each(|&step| _ = grid.play(step));
        }
        let usual =
            (WINDOWS_PER_STRETCH * self.effort(metric).moves).max(steps.len() / MOST_STRETCHES);
        // The first stretch varies in length, so that the cuts fall elsewhere in each pass.
        let mut length = if first == 0 { usual - self.passes * 7 % (usual / 2) } else { usual };
        let (mut moves, mut end) = (metric.moves_of(puzzle.frame(), &steps[first..]), first);
        let mut stretches = Vec::new();
        while stretches.len() < STRETCHES && end < steps.len() {
            let (start, mut open) = (grid.clone(), VecDeque::new());
            for steps in moves.by_ref().take(length) {
                claim.add(4 * (size_of::<Run>() + size_of_val(steps)))?;
                open.push_back(Run::played(&mut grid, steps));
                end += steps.len();
            }
            self.seen += open.len();
            stretches.push(Stretch { grid: start, done: Vec::new(), open, saved: 0 });
            length = usual;
        }
        Ok((stretches, end))
    }
}

/// One move, and the kind of its piece.
struct Run {
    kind: usize,
    steps: Vec<Step>,
}

impl Run {
    fn played(grid: &mut Grid, steps: &[Step]) -> Self {
        let id = steps.iter().fold(0, |_, &step| grid.play(step));
        Self { kind: grid.pieces()[id].kind, steps: steps.to_vec() }
    }

    /// The cells that the piece covers on its way, some of them several times.
    fn cells<'r>(&'r self, board: &'r Puzzle) -> impl Iterator<Item = Cell> + 'r {
        let shape = &board.kind(self.kind).shape;
        shape.cells(self.steps[0].from()).chain(self.steps.iter().flat_map(|&it| shape.entered(it)))
    }
}

struct Stretch<'p> {
    /// The position after the steps that are done.
    grid: Grid<'p>,
    done: Vec<Step>,
    open: VecDeque<Run>,
    saved: usize,
}

/// The first and the last cell of a rectangle.
#[derive(Clone, Copy)]
struct Rectangle(Point, Point);

impl Rectangle {
    const EMPTY: Self = Self((i32::MAX, i32::MAX), (0, 0));

    fn with(self, (row, col): Point) -> Self {
        let Self((top, left), (bottom, right)) = self;
        Self((top.min(row), left.min(col)), (bottom.max(row), right.max(col)))
    }

    fn area(self) -> i32 {
        let Self((top, left), (bottom, right)) = self;
        (bottom - top + 1) * (right - left + 1)
    }

    fn holds(self, point: Point) -> bool {
        self.with(point).area() == self.area()
    }

    /// With one more line on each side where the board and the limit on its area allow that.
    fn padded(self, frame: Frame, most: i32) -> Self {
        let Self((top, left), (bottom, right)) = self;
        let beyond = [(top - 1, left), (top, left - 1), (bottom + 1, right), (bottom, right + 1)];
        let on_board = beyond.into_iter().filter(|&point| frame.cell(point).is_some());
        on_board
            .fold(self, |it, point| if it.with(point).area() <= most { it.with(point) } else { it })
    }
}

struct Search<'s> {
    /// The puzzle's walls and kinds, without doors.
    board: &'s Puzzle,
    metric: Metric,
    effort: Effort,
    budget: &'s Budget,
    switches: Switches,
    work: &'s Work<'s>,
}

impl Search<'_> {
    fn shorten(&self, stretch: &mut Stretch) -> Result<(), Stop> {
        let frame = self.board.frame();
        let mut is_barred = self.board.walls().to_vec();
        while !stretch.open.is_empty() {
            self.budget.check()?;
            let (mut count, rectangle) = self.gather(&mut stretch.open, &mut is_barred);
            let steps: Vec<_> =
                stretch.open.range(..count).flat_map(|it| &it.steps).copied().collect();
            if count > 2
                && let Some(shorter) = self.solve(&mut stretch.grid, &steps, rectangle)?
            {
                stretch.open.drain(..count);
                let moves = self.metric.moves_of(frame, &shorter);
                let runs: Vec<_> = moves.map(|it| Run::played(&mut stretch.grid, it)).collect();
                (stretch.saved, count) = (stretch.saved + count - runs.len(), runs.len());
                runs.into_iter().rev().for_each(|run| stretch.open.push_front(run));
                take_back(&mut stretch.grid, frame, &shorter);
            }
            // Windows overlap by half.
            let passed = if count == stretch.open.len() { count } else { (count / 2).max(1) };
            for step in stretch.open.drain(..passed).flat_map(|run| run.steps) {
                stretch.grid.play(step);
                stretch.done.push(step);
            }
        }
        Ok(())
    }

    /// Brings the moves of a window to the front, and returns their number and their rectangle.
    fn gather(&self, open: &mut VecDeque<Run>, is_barred: &mut [bool]) -> (usize, Rectangle) {
        let (board, frame) = (self.board, self.board.frame());
        let (mut window, mut later, mut rectangle) = (Vec::new(), Vec::new(), Rectangle::EMPTY);
        while window.len() < self.effort.moves
            && later.len() < MOST_PUT_OFF * self.effort.moves
            && let Some(run) = open.pop_front()
        {
            let wider = run.cells(board).fold(rectangle, |it, cell| it.with(frame.point(cell)));
            if wider.area() <= self.effort.cells && !run.cells(board).any(|cell| is_barred[cell]) {
                rectangle = wider;
                window.push(run);
            } else if window.is_empty() {
                open.push_front(run);
                break;
            } else {
                // It is put off, and so is every move that crosses its way.
                run.cells(board).for_each(|cell| is_barred[cell] = true);
                later.push(run);
            }
        }
        for cell in later.iter().flat_map(|run| run.cells(board)) {
            is_barred[cell] = board.is_wall(cell);
        }
        self.work.charge(10 * (window.len() + later.len()) as u64);
        let count = window.len();
        window.into_iter().chain(later).rev().for_each(|run| open.push_front(run));
        (count, rectangle)
    }

    /// Fewer moves that do what these steps do. The grid ends as it begins.
    fn solve(
        &self,
        grid: &mut Grid,
        steps: &[Step],
        rectangle: Rectangle,
    ) -> Result<Option<Vec<Step>>, Stop> {
        let Self { metric, budget, switches, effort, .. } = *self;
        let whole = self.board.frame();
        let rectangle @ Rectangle((top, left), _) = rectangle.padded(whole, effort.cells);
        let puzzle = &self.crop(grid, steps, rectangle);
        let moved = |steps: &[Step], from: Frame, to: Frame, sign: i32| -> Vec<Step> {
            let step = |step: &Step| {
                let (row, col) = from.point(step.from());
                Step::new(
                    to.at((row + sign * top) as usize, (col + sign * left) as usize),
                    step.direction(),
                )
            };
            steps.iter().map(step).collect()
        };
        let length = metric.moves_of(whole, steps).count();
        self.work.charge(2000);
        if quick_lower_bounds(puzzle, budget).get(metric) >= length as u64 {
            return Ok(None);
        }
        let bounds = OwnBounds::default();
        let task = bounds.task(puzzle, metric, budget, switches);
        let mut beam = BeamSearch::one_round(task, effort.width)?;
        beam.adopt(&moved(steps, whole, puzzle.frame(), -1));
        let work = Work::new(budget, UNBOUNDED);
        let found = beam.shortest_within(&work)?.filter(|&it| it < length);
        self.work.charge(work.spent());
        Ok(found.and_then(|_| beam.steps()).map(|it| moved(&it, puzzle.frame(), whole, 1)))
    }

    /// The rectangle as a puzzle that these steps solve. Pieces that stick out of it become walls.
    fn crop(&self, grid: &mut Grid, steps: &[Step], rectangle: Rectangle) -> Puzzle {
        let (board, whole) = (self.board, self.board.frame());
        let Rectangle((top, left), (bottom, right)) = rectangle;
        let frame =
            Frame { height: (bottom - top + 1) as usize, width: (right - left + 1) as usize };
        let outer = |cell| {
            let (row, col) = frame.point(cell);
            whole.at((row + top) as usize, (col + left) as usize)
        };
        let is_open = |cell| !board.is_wall(cell) && rectangle.holds(whole.point(cell));
        let is_within = |piece: Piece| board.cells_of(piece).all(is_open);
        let is_floor = |&cell: &Cell| {
            is_open(outer(cell))
                && grid.owner(outer(cell)).is_none_or(|id| is_within(grid.pieces()[id]))
        };
        let floor: Vec<_> = frame.cells().filter(is_floor).collect();
        let kinds =
            |grid: &Grid| Vec::from_iter(floor.iter().map(|&it| grid.kind_placed_at(outer(it))));
        let before = kinds(grid);
        steps.iter().for_each(|&step| _ = grid.play(step));
        let ends = before.into_iter().zip(kinds(grid)).map(<[_; 2]>::from);
        take_back(grid, whole, steps);
        board.cropped(frame, floor.iter().copied().zip(ends))
    }
}

fn take_back(grid: &mut Grid, frame: Frame, steps: &[Step]) {
    steps.iter().rev().for_each(|step| _ = grid.play(step.reversed(frame)));
}
