//! Where one piece can go in one move while the others stand still, on a board of any size.

use std::convert::Infallible;

use crate::model::{Cell, Direction, Frame, Grid, Metric, Piece, Puzzle, Slide, Step, join_steps};

const UNREACHED: u32 = u32::MAX;

/// A reusable breadth-first search over the places of one piece.
pub struct Reach<'p> {
    puzzle: &'p Puzzle,
    steps: Vec<u32>,
    /// The places reached, nearest first, beginning with the piece's own.
    places: Vec<Cell>,
}

impl<'p> Reach<'p> {
    pub fn new(puzzle: &'p Puzzle) -> Self {
        Self { puzzle, steps: vec![UNREACHED; puzzle.frame().padded_area()], places: Vec::new() }
    }

    /// Finds the places within one unit of the metric. The piece's own cells must count as free,
    /// and no wall.
    pub fn search(&mut self, piece: Piece, metric: Metric, is_free: impl Fn(Cell) -> bool) {
        let Ok(()) = self.try_search(piece, metric, is_free, || Ok::<_, Infallible>(()));
    }

    /// The same, but `on_place` is told of each new place, and can end the search. For a large piece
    /// with a ragged edge, one search can take a good part of a second.
    pub fn try_search<E>(
        &mut self,
        piece: Piece,
        metric: Metric,
        is_free: impl Fn(Cell) -> bool,
        mut on_place: impl FnMut() -> Result<(), E>,
    ) -> Result<(), E> {
        let (puzzle, Piece { kind, place: from }) = (self.puzzle, piece);
        self.places.drain(..).for_each(|place| self.steps[place] = UNREACHED);
        self.steps[from] = 0;
        self.places.push(from);
        let mut done = 0;
        while let Some(&place) = self.places.get(done) {
            for direction in Direction::ALL {
                let mut at = place;
                loop {
                    let next = puzzle.frame().next(at, direction);
                    if self.steps[next] != UNREACHED
                        || !puzzle.may_step_into_holes(
                            Piece { kind, place: at },
                            direction,
                            &is_free,
                        )
                    {
                        break;
                    }
                    self.steps[next] = self.steps[at] + 1;
                    self.places.push(next);
                    on_place()?;
                    at = next;
                    if metric != Metric::Straight {
                        break;
                    }
                }
            }
            if metric != Metric::Moves {
                break;
            }
            done += 1;
        }
        Ok(())
    }

    /// The same, for one of a grid's pieces.
    pub fn search_on(&mut self, grid: &Grid, id: usize, metric: Metric) {
        self.search(grid.pieces()[id], metric, |cell| grid.is_free_for(id, cell));
    }

    /// The places found, each with its distance in steps.
    pub fn destinations(&self) -> impl Iterator<Item = (Cell, u32)> + '_ {
        self.places.iter().skip(1).map(|&place| (place, self.steps[place]))
    }

    /// A shortest way to one of the destinations, which goes straight on wherever it can.
    pub fn way_to(&self, destination: Cell) -> Vec<Direction> {
        let mut way: Vec<Direction> = Vec::new();
        let mut at = destination;
        while self.steps[at] > 0 {
            let before = |direction: Direction| self.puzzle.frame().next(at, direction.opposite());
            let direction = (way.last().copied().into_iter().chain(Direction::ALL))
                .find(|&direction| self.steps[before(direction)] == self.steps[at] - 1)
                .expect("every place was reached from a nearer one");
            at = before(direction);
            way.push(direction);
        }
        way.reverse();
        way
    }
}

/// The slides of a piece that goes this way.
pub fn slides_along(frame: Frame, mut place: Cell, way: Vec<Direction>) -> Vec<Slide> {
    let step = |direction| {
        let step = Step::new(place, direction);
        place = step.to(frame);
        step
    };
    join_steps(frame, &way.into_iter().map(step).collect::<Vec<_>>()).collect()
}

/// The steps of legal moves from the start, each given as a piece's place before and after.
pub fn steps_of_moves(
    puzzle: &Puzzle,
    metric: Metric,
    moves: impl Iterator<Item = (Cell, Cell)>,
) -> Vec<Step> {
    let (mut grid, mut reach) = (Grid::new(puzzle, puzzle.start()), Reach::new(puzzle));
    let mut steps = Vec::new();
    for (from, to) in moves {
        let id = grid.owner(from).expect("a move starts at a piece");
        reach.search_on(&grid, id, metric);
        for direction in reach.way_to(to) {
            steps.push(Step::new(grid.pieces()[id].place, direction));
            grid.step(id, direction);
        }
    }
    steps
}

/// Every straight slide that the start allows.
pub fn legal_slides(puzzle: &Puzzle) -> Vec<Slide> {
    let (grid, mut reach) = (Grid::new(puzzle, puzzle.start()), Reach::new(puzzle));
    let mut slides = Vec::new();
    for (id, piece) in puzzle.start().iter().enumerate() {
        reach.search_on(&grid, id, Metric::Straight);
        let slide = |(to, _)| Slide::between(puzzle.frame(), piece.place, to);
        slides.extend(reach.destinations().map(slide));
    }
    slides
}
