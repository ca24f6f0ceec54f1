//! Boards of any size. A key lists the places of the pieces, sorted within each kind.
//!
//! Where 1x1 pieces of one kind outnumber the holes, the key lists the holes instead, and that
//! kind is the filler that covers whatever else is left. So a huge board with few holes, or with
//! few pieces, has short keys and cheap moves.

use std::ops::Range;

use super::{Edge, Expander, FEW_GOALS, Sink, Space, Successors};
use crate::model::{
    Cell, Direction, GoalIndex, GoalTally, Grid, Metric, Mirror, Piece, Puzzle, Reach,
};
use crate::runtime::Halt;

/// A batch is handed on when its keys fill this many words.
const BATCH_WORDS: usize = 2048;
/// Or when it has taken this much extra work, so that the budget is heard.
const BATCH_WORK: usize = 20_000;
/// The keys pay for painting a piece of up to this many cells.
const PLAIN_AREA: usize = 256;

pub struct Listed<'p> {
    puzzle: &'p Puzzle,
    filler: Option<usize>,
    /// For each kind, its entries in the list. The filler's entries are the holes.
    groups: Vec<Range<usize>>,
    entries: usize,
    goals: GoalIndex,
    /// That of a board with only filler on it.
    tally: GoalTally,
    /// The cell of each rank in reading order.
    cells: Vec<Cell>,
    /// The extra work of each pass over the goals, and of setting up a position.
    goal_work: usize,
    position_work: usize,
}

impl<'p> Listed<'p> {
    pub fn new(puzzle: &'p Puzzle) -> Self {
        let (mut counts, holes) = (puzzle.census(puzzle.start()), puzzle.hole_count());
        let filler = (0..counts.len())
            .filter(|&kind| puzzle.kind(kind).shape.area() == 1 && counts[kind] > holes)
            .max_by_key(|&kind| counts[kind]);
        if let Some(kind) = filler {
            counts[kind] = holes;
        }
        let mut entries = 0;
        let mut take = |count| {
            entries += count;
            entries - count..entries
        };
        let groups = counts.into_iter().map(&mut take).collect();
        let cells: Vec<Cell> = puzzle.frame().cells().collect();
        let fill = |kind| cells.iter().map(move |&place| Piece { kind, place });
        let goals = GoalIndex::new(puzzle);
        let tally = goals.tally(filler.into_iter().flat_map(fill));
        let goal_work = puzzle.goals().count().saturating_sub(FEW_GOALS) / 16;
        let shapes = puzzle.start().iter().map(|piece| &puzzle.kind(piece.kind).shape);
        let painting: usize = shapes.map(|it| it.area().saturating_sub(PLAIN_AREA) / 4).sum();
        let wanted: usize = puzzle.goals().skip(FEW_GOALS).map(<[Piece]>::len).sum();
        let position_work = painting + goal_work + wanted / 8;
        Self { puzzle, filler, groups, entries, goals, tally, cells, goal_work, position_work }
    }

    fn entry(&self, cell: Cell) -> u16 {
        self.puzzle.frame().rank(cell) as u16
    }

    /// Four entries a word. They are distinct and the padding is ones, so no word is zero.
    fn pack(&self, list: &[u16], keys: &mut Vec<u64>) {
        let word =
            |entries: &[u16]| entries.iter().rfold(!0, |word, &it| word << 16 | u64::from(it));
        keys.extend(list.chunks(4).map(word).chain(list.is_empty().then_some(!0)));
    }
}

impl Space for Listed<'_> {
    fn key_words(&self) -> usize {
        self.entries.div_ceil(4).max(1)
    }

    fn key(&self, pieces: &[Piece]) -> Vec<u64> {
        let mut listed: Vec<Piece> =
            pieces.iter().copied().filter(|piece| Some(piece.kind) != self.filler).collect();
        if let Some(kind) = self.filler {
            let grid = Grid::new(self.puzzle, pieces);
            let holes = self.cells.iter().filter(|&&cell| grid.is_hole(cell));
            listed.extend(holes.map(|&place| Piece { kind, place }));
        }
        listed.sort_unstable();
        let list: Vec<u16> = listed.iter().map(|piece| self.entry(piece.place)).collect();
        let mut key = Vec::new();
        self.pack(&list, &mut key);
        key
    }

    fn pieces(&self, key: &[u64]) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for (kind, group) in self.groups.iter().enumerate() {
            let places = group.clone().map(|at| self.cells[usize::from(entry_at(key, at))]);
            pieces.extend(places.map(|place| Piece { kind, place }));
        }
        if let Some(kind) = self.filler {
            // The holes stand in as pieces of the filler, which belongs wherever nothing is listed.
            let listed = Grid::new(self.puzzle, &pieces);
            pieces.retain(|piece| piece.kind != kind);
            let unlisted = self.cells.iter().filter(|&&cell| listed.is_hole(cell));
            pieces.extend(unlisted.map(|&place| Piece { kind, place }));
        }
        pieces
    }

    fn mirror(&self) -> Option<&Mirror<'_>> {
        None
    }

    fn expander(&self, metric: Metric) -> Box<dyn Expander + '_> {
        let background = if self.filler.is_some() { Occupant::Filler } else { Occupant::Hole };
        let occupant = |&wall: &bool| if wall { Occupant::Wall } else { background };
        Box::new(ListExpander {
            space: self,
            metric,
            background,
            occupants: self.puzzle.walls().iter().map(occupant).collect(),
            tally: self.tally.clone(),
            reach: Reach::new(self.puzzle),
            list: Vec::new(),
            moved: Vec::new(),
            movers: Vec::new(),
            batch: Batch::default(),
        })
    }

    fn expander_bytes(&self) -> usize {
        self.puzzle.table_bytes(24, 0)
            + 4 * self.puzzle.goals().count()
            + self.entries * 64
            + BATCH_WORDS * 64
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Occupant {
    Wall,
    Hole,
    Filler,
    Listed,
}

#[derive(Default)]
struct Batch {
    keys: Vec<u64>,
    goals: Vec<usize>,
    edges: Vec<Edge>,
    extra_work: usize,
}

impl Batch {
    #[inline]
    fn spend(&mut self, work: usize, sink: Sink) -> Result<(), Halt> {
        self.extra_work += work;
        if self.extra_work >= BATCH_WORK || self.keys.len() >= BATCH_WORDS {
            self.flush(sink)
        } else {
            Ok(())
        }
    }

    fn flush(&mut self, sink: Sink) -> Result<(), Halt> {
        let extra_work = std::mem::take(&mut self.extra_work);
        let Self { keys, goals, edges, .. } = &*self;
        let result = sink(&Successors {
            keys,
            canonical_keys: keys,
            goals,
            edge: &|at| edges[at],
            extra_work,
        });
        self.keys.clear();
        self.goals.clear();
        self.edges.clear();
        result
    }
}

struct ListExpander<'s> {
    space: &'s Listed<'s>,
    metric: Metric,
    background: Occupant,
    /// The position being expanded; between positions, only walls and background.
    occupants: Vec<Occupant>,
    tally: GoalTally,
    reach: Reach<'s>,
    list: Vec<u16>,
    moved: Vec<u16>,
    movers: Vec<Piece>,
    batch: Batch,
}

impl ListExpander<'_> {
    /// Paints the listed entries and takes their tally, or wipes them off.
    #[inline(always)]
    fn paint(&mut self, on: bool) {
        let Self { space, list, occupants, tally, background, .. } = self;
        tally.reset_to(&space.tally);
        for (kind, group) in space.groups.iter().enumerate() {
            let is_hole = Some(kind) == space.filler;
            let occupant = if is_hole { Occupant::Hole } else { Occupant::Listed };
            for &entry in &list[group.clone()] {
                let piece = Piece { kind, place: space.cells[usize::from(entry)] };
                if on && !is_hole {
                    tally.add(&space.goals, piece);
                }
                for place in space.puzzle.cells_of(piece) {
                    occupants[place] = if on { occupant } else { *background };
                    if let Some(kind) = space.filler.filter(|_| on) {
                        tally.remove(&space.goals, Piece { kind, place });
                    }
                }
            }
        }
    }

    /// Lists the pieces that can take a step.
    fn find_movers(&mut self) {
        let Self { space, occupants, movers, .. } = self;
        let puzzle = space.puzzle;
        let is_hole = |cell: Cell| occupants[cell] == Occupant::Hole;
        let can_step = |&piece: &Piece| {
            Direction::ALL.iter().any(|&way| puzzle.may_step_into_holes(piece, way, is_hole))
        };
        movers.clear();
        for (kind, group) in space.groups.iter().enumerate() {
            let cells = self.list[group.clone()].iter().map(|&it| space.cells[usize::from(it)]);
            let piece = |place| Piece { kind, place };
            if Some(kind) == space.filler {
                let beside = cells.flat_map(|hole| puzzle.frame().neighbours(hole));
                let fillers = beside.filter(|&cell| occupants[cell] == Occupant::Filler);
                movers.extend(fillers.map(piece).filter(can_step));
            } else {
                movers.extend(cells.map(piece).filter(can_step));
            }
        }
        movers.sort_unstable();
        movers.dedup();
    }

    fn expand_piece(&mut self, parent: usize, piece: Piece, sink: Sink) -> Result<(), Halt> {
        let Self { space, occupants, tally, moved, batch, .. } = self;
        let (puzzle, Piece { kind, place: from }) = (space.puzzle, piece);
        let (own, is_near_goal) = (occupants[from], tally.least_lacking() <= 1);
        puzzle.cells_of(piece).for_each(|cell| occupants[cell] = Occupant::Hole);
        let shape = &puzzle.kind(kind).shape;
        let is_hole = |cell: Cell| occupants[cell] == Occupant::Hole;
        let searched = match shape.raggedness {
            0 => {
                self.reach.search(piece, self.metric, is_hole);
                Ok(())
            }
            work => {
                self.reach.try_search(piece, self.metric, is_hole, || batch.spend(work / 2, sink))
            }
        };
        puzzle.cells_of(piece).for_each(|cell| occupants[cell] = own);
        searched?;
        batch.spend(space.goal_work, sink)?;
        let mut move_work = if is_near_goal { 2 * space.goal_work } else { 0 };
        if space.filler.is_some() {
            // Each cell that it fills moves a hole along the list.
            move_work += shape.area().saturating_sub(PLAIN_AREA) * (1 + space.entries / 1024) / 2;
        }
        for (to, steps) in self.reach.destinations() {
            moved.clone_from(&self.list);
            if own == Occupant::Listed {
                replace(&mut moved[space.groups[kind].clone()], space.entry(from), space.entry(to));
            }
            if let Some(filler) = space.filler {
                let (before, after) =
                    (puzzle.cells_of(piece), puzzle.cells_of(Piece { kind, place: to }));
                let filled = after.clone().filter(|&cell| occupants[cell] == Occupant::Hole);
                for (filled, opened) in filled.zip(difference(before, after)) {
                    let holes = &mut moved[space.groups[filler].clone()];
                    replace(holes, space.entry(filled), space.entry(opened));
                }
            }
            if is_near_goal && tally.would_meet_goal(&space.goals, piece, to) {
                batch.goals.push(batch.edges.len());
            }
            batch.edges.push(Edge { parent, from, to, steps });
            space.pack(moved, &mut batch.keys);
            batch.spend(move_work, sink)?;
        }
        Ok(())
    }
}

impl Expander for ListExpander<'_> {
    fn expand(&mut self, keys: &[u64], sink: Sink) -> Result<(), Halt> {
        for (parent, key) in keys.chunks_exact(self.space.key_words()).enumerate() {
            self.batch.spend(self.space.position_work, sink)?;
            self.list.clear();
            self.list.extend((0..self.space.entries).map(|at| entry_at(key, at)));
            self.paint(true);
            self.find_movers();
            let result = (0..self.movers.len())
                .try_for_each(|at| self.expand_piece(parent, self.movers[at], sink));
            self.paint(false);
            result?;
        }
        self.batch.flush(sink)
    }
}

fn entry_at(key: &[u64], at: usize) -> u16 {
    (key[at / 4] >> (at % 4 * 16)) as u16
}

/// Exchanges one entry of a sorted list for another, and keeps the list sorted.
fn replace(sorted: &mut [u16], old: u16, new: u16) {
    let (from, to) =
        (sorted.partition_point(|&it| it < old), sorted.partition_point(|&it| it < new));
    sorted[from] = new;
    if from < to { sorted[from..to].rotate_left(1) } else { sorted[to..=from].rotate_right(1) }
}

/// The cells of one ascending sequence that the other lacks.
fn difference(
    cells: impl Iterator<Item = Cell>,
    others: impl Iterator<Item = Cell>,
) -> impl Iterator<Item = Cell> {
    let mut others = others.peekable();
    cells.filter(move |cell| {
        while others.next_if(|other| other < cell).is_some() {}
        others.peek() != Some(cell)
    })
}
