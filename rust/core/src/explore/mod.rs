//! Positions that are kept, in the order of their distance to the goal, so that they can be
//! looked up afterwards. Mirror images count apart.

mod clusters;
mod layers;
mod listing;
mod loops;
mod scramble;
mod stored;

use std::ops::ControlFlow;

pub use self::clusters::{ShortestSolutions, is_within};
use self::layers::{LayeredSearch, Layers, discard};
pub use self::listing::Stencil;
pub use self::loops::without_loops;
pub use self::scramble::{scramble, scramble_slides};
use crate::engine::{Engine, breadth_first::BreadthFirst};
use crate::model::{Grid, Metric, Piece, Point, Puzzle, Reach, Slide, slides_along};
use crate::runtime::{Budget, Halt, Progress, Stop, Work};
use crate::space::{self, Space, SpaceOptions, goal_positions};

const CHUNK_WORDS: usize = 4096;
const CHUNK_CELLS: usize = 1 << 20;

type BoxedSpace<'p> = Box<dyn Space + 'p>;

self_cell::self_cell!(
    /// A puzzle together with the space that borrows it.
    struct OwnedSpace {
        owner: Puzzle,
        #[not_covariant]
        dependent: BoxedSpace,
    }
);

impl OwnedSpace {
    fn of(puzzle: Puzzle) -> Self {
        Self::new(puzzle, |it| space::for_puzzle(it, SpaceOptions::default()))
    }

    fn puzzle(&self) -> &Puzzle {
        self.borrow_owner()
    }

    fn space(&self) -> &dyn Space {
        self.with_dependent(|_, space| &**space)
    }

    /// How many positions to handle between looks at the budget. A short key may stand for pieces
    /// that cover a large board.
    fn chunk(&self) -> usize {
        let by_keys = CHUNK_WORDS.div_ceil(self.space().key_words());
        by_keys.min(CHUNK_CELLS / self.puzzle().frame().area())
    }
}

/// A stop ended the work.
#[derive(Debug)]
pub struct Unfinished {
    /// `None` if the puzzle uses a rule that distance tables do not honour.
    pub stop: Option<Stop>,
    pub progress: Progress,
}

/// What `DistanceTable::design` is to lay out, and how far.
#[derive(Clone, Debug)]
pub struct DesignOptions {
    /// The kinds of further pieces, beside those of the start.
    pub spare: Vec<usize>,
    /// If there are any, a piece without doors is laid only in the rooms of these cells.
    pub rooms: Vec<Point>,
    /// Whether a piece with an axis lock stays in the row or column that it has at the start.
    pub keep_lanes: bool,
    /// No position further than this from the goal is wanted.
    pub depth: Option<usize>,
}

/// Positions are numbered from 0, nearest to the goal first.
pub struct DistanceTable {
    owned: OwnedSpace,
    metric: Metric,
    /// If no position meets the goal, none is in any layer.
    layers: Layers,
}

impl Drop for DistanceTable {
    fn drop(&mut self) {
        discard(std::mem::take(&mut self.layers.table));
    }
}

impl DistanceTable {
    /// Every position that the start reaches.
    pub fn explore(puzzle: &Puzzle, metric: Metric, budget: &Budget) -> Result<Self, Unfinished> {
        Self::build(puzzle.clone(), metric, budget, |owned, _| {
            let (puzzle, space) = (owned.puzzle(), owned.space());
            let mut outwards = LayeredSearch::new(owned, budget)?;
            outwards.seed(&space.key(puzzle.start()))?;
            let mut is_goal = Vec::new();
            let mut claim = budget.claim();
            claim.push(&mut is_goal, Grid::new(puzzle, puzzle.start()).meets_goal())?;
            // All metrics reach the same positions, and steps do so by the fewest edges.
            outwards.run(Metric::Steps, None, |goals, count| {
                budget.count_states(count);
                let old = is_goal.len();
                claim.reserve(&mut is_goal, count)?;
                is_goal.resize(old + count, false);
                goals.iter().for_each(|&goal| is_goal[goal] = true);
                Ok(())
            })?;
            if !is_goal.contains(&true) {
                return Ok(Layers { ends: Vec::new(), ..outwards.finish() });
            }
            // Moves are reversible, so the goals reach all the same positions.
            let mut inwards = LayeredSearch::new(owned, budget)?;
            for number in (0..is_goal.len()).filter(|&number| is_goal[number]) {
                inwards.seed(outwards.key(number))?;
            }
            drop(outwards);
            inwards.run(metric, None, |_, _| Ok(()))?;
            Ok(inwards.finish())
        })
    }

    /// Every arrangement of the pieces from which the goal can be reached, wherever the start has
    /// them. The spare pieces must fit into the start's holes by area.
    pub fn design(
        puzzle: &Puzzle,
        options: &DesignOptions,
        metric: Metric,
        budget: &Budget,
    ) -> Result<Self, Unfinished> {
        // Only the number of the start's pieces matters from here on, and their lanes if kept.
        let place = puzzle.frame().at(0, 0);
        let spare = options.spare.iter().map(|&kind| Piece { kind, place });
        let start = puzzle.start().iter().copied().chain(spare).collect();
        let rooms = options.rooms.iter().filter_map(|&point| puzzle.frame().cell(point));
        let puzzle = puzzle.with_start(start).with_rooms(rooms.collect());
        Self::build(puzzle, metric, budget, |owned, work| {
            let space = owned.space();
            let (mut search, mut seeded) = (LayeredSearch::new(owned, budget)?, Ok(()));
            _ = goal_positions(owned.puzzle(), options.keep_lanes, work, |pieces| {
                budget.count_states(1);
                seeded = search.seed(&space.key(pieces));
                if seeded.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            seeded?;
            search.run(metric, options.depth, |_, count| {
                budget.count_states(count);
                Ok(())
            })?;
            Ok(search.finish())
        })
    }

    fn build(
        puzzle: Puzzle,
        metric: Metric,
        budget: &Budget,
        action: impl FnOnce(&OwnedSpace, &mut Work) -> Result<Layers, Halt>,
    ) -> Result<Self, Unfinished> {
        let unfinished = |stop| Unfinished { stop, progress: budget.progress() };
        budget.begin(BreadthFirst::NAME);
        // The table is built with breadth-first search's moves and goal test.
        if !puzzle.uses_only(BreadthFirst::RULES) {
            return Err(unfinished(None));
        }
        let owned = OwnedSpace::of(puzzle);
        let layers = Work::unbounded(budget, |work| action(&owned, work));
        let layers = layers.map_err(|stop| unfinished(Some(stop)))?;
        Ok(Self { owned, metric, layers })
    }

    pub fn states(&self) -> usize {
        self.layers.table.len()
    }

    /// For each distance, how many positions are at most so far from the goal.
    pub fn layer_ends(&self) -> &[usize] {
        &self.layers.ends
    }

    pub fn distance(&self, number: usize) -> Option<usize> {
        let ends = &self.layers.ends;
        Some(ends.partition_point(|&end| end <= number)).filter(|&layer| layer < ends.len())
    }

    /// The number of a position. Each piece is given as the index of one of its kind in the start.
    pub fn find(&self, placed: &[(usize, Point)]) -> Option<usize> {
        let puzzle = self.owned.puzzle();
        let kind = |&(like, point): &(usize, Point)| Some((puzzle.start().get(like)?.kind, point));
        let placed: Vec<_> = placed.iter().map(kind).collect::<Option<_>>()?;
        let pieces = puzzle.place_all(&placed).ok()?;
        (puzzle.census(&pieces) == puzzle.census(puzzle.start())).then(|| self.number(&pieces))?
    }

    pub(crate) fn number(&self, pieces: &[Piece]) -> Option<usize> {
        self.layers.table.find(&self.owned.space().key(pieces))
    }

    pub(crate) fn puzzle(&self) -> &Puzzle {
        self.owned.puzzle()
    }

    pub(crate) fn pieces(&self, number: usize) -> Vec<Piece> {
        self.owned.space().pieces(self.layers.table.key(number))
    }

    /// The moves from a position to one that is nearer to the goal, those of fewest steps first.
    pub fn best_moves(&self, number: usize, budget: &Budget) -> Result<Vec<Vec<Slide>>, Stop> {
        let Some(distance @ 1..) = self.distance(number) else { return Ok(Vec::new()) };
        let (puzzle, mut pieces) = (self.owned.puzzle(), self.pieces(number));
        let (grid, mut reach) = (Grid::new(puzzle, &pieces), Reach::new(puzzle));
        let (mut moves, mut claim) = (Vec::new(), budget.claim());
        Work::unbounded(budget, |work| {
            for (id, piece) in grid.pieces().iter().enumerate() {
                reach.search_on(&grid, id, self.metric);
                for (place, steps) in reach.destinations() {
                    work.spend(puzzle.frame().area() / 16 + pieces.len() + steps as usize)?;
                    pieces[id].place = place;
                    if self.number(&pieces).is_some_and(|it| it < self.layers.ends[distance - 1]) {
                        let slides = slides_along(puzzle.frame(), piece.place, reach.way_to(place));
                        claim.add(slides.capacity() * size_of::<Slide>())?;
                        claim.push(&mut moves, ((steps, piece.place, place), slides))?;
                    }
                }
                pieces[id] = *piece;
            }
            Ok(())
        })?;
        moves.sort_unstable_by_key(|&(rank, _)| rank);
        Ok(moves.into_iter().map(|(_, slides)| slides).collect())
    }
}
