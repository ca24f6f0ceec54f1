//! Whose turn it is, and with what share of work. It depends on the puzzle, never on a clock, so
//! the same puzzle gets the same solution unless an engine runs short of memory.
//!
//! The opening's turns come once. Then the round for the board's size is repeated, with growing
//! shares. These tables are also the registry: an engine exists by having a row.

use std::collections::{BTreeMap, VecDeque};

use super::parts::Parts;
use super::stand_ins::StandIns;
use crate::engine::construction::{Cloud, Coupling};
use crate::engine::{self, Engine, Task, Turn, breadth_first::BreadthFirst, ida_star::IdaStar};
use crate::model::{Kind, Piece, Puzzle, Rule, Tray};
use crate::runtime::UNBOUNDED;

const INVENTORY: Row = row::<engine::invariants::Inventory>(|_| UNBOUNDED);
const EXACT: Row = row::<BreadthFirst>(|_| UNBOUNDED);
const PARITY: Row = row::<engine::invariants::Parity>(|_| UNBOUNDED);
const EXACT_FOR_TILES: Row = row::<IdaStar>(|board| board.exact_share_for_tiles());
const TILES: Row = row::<engine::tiles::Tiles>(|_| UNBOUNDED);
const NEARBY: Row = row::<engine::nearby::Nearby>(|board| 2 * MS + board.linear(300))
    .only_if(|it| it.cells > SMALL);
const PARTS: Row = row::<Parts>(|board| 20 * MS + board.linear(2000));
const JAM: Row = row::<engine::invariants::Jam>(|board| board.jam_share());

/// It joins the rounds only in a search for the best solution, and only if they are slow to find any.
const BEAM: Row = row::<engine::beam::Beam>(|_| 15 * MS).after_rounds(3);

/// The whole schedule for numbered tiles, which these turns always decide.
const NUMBERED_TILES: &[Row] = &[INVENTORY, PARITY, EXACT_FOR_TILES, NEARBY, TILES];

const OPENING: &[Row] = &[
    INVENTORY,
    PARITY,
    row::<engine::invariants::Order>(|_| UNBOUNDED),
    // The fluid decides a board of nothing else, and sooner.
    row::<engine::invariants::Frozen>(|board| board.linear(300))
        .only_if(|board| board.solids().next().is_some()),
    row::<BreadthFirst>(|board| board.first_exact_share()),
    row::<engine::fluid::Fluid>(|_| UNBOUNDED),
    NEARBY,
    TILES.only_if(|board| board.suits_tiles()),
    PARTS,
];

const SMALL_ROUND: &[Row] = &[
    row::<engine::guided::Guided>(|_| 20 * MS).up_to(MOST_GUIDED),
    row::<engine::regions::Regions>(|_| 2 * MS),
    row::<engine::relaxation::Relaxation>(|_| 2 * MS),
    row::<engine::construction::Placement>(|_| MS),
    row::<engine::construction::Sweep>(|_| 2 * MS),
    row::<BreadthFirst>(|_| 10 * MS),
    PARTS,
    TILES,
];

const MIDDLE_ROUND: &[Row] = &[
    row::<engine::regions::Regions>(|_| 8 * MS),
    row::<engine::construction::Placement>(|_| 2 * MS),
    row::<engine::construction::Sweep>(|_| 10 * MS),
    JAM,
    // These two wander, so the others get a second to find a shorter solution.
    row::<Cloud>(|_| 15 * MS).only_if(|board| !board.has_few_holes).after_rounds(4),
    row::<Coupling>(|_| 10 * MS).only_if(|board| !board.has_few_holes).after_rounds(4),
    row::<engine::relaxation::Relaxation>(|_| 6 * MS),
    row::<engine::guided::Guided>(|_| 6 * MS).up_to(MOST_GUIDED),
    row::<BreadthFirst>(|_| MS),
    row::<engine::nearby::Nearby>(|_| 4 * MS),
    PARTS,
    TILES,
];

const LARGE_ROUND: &[Row] = &[
    row::<engine::construction::Placement>(|board| board.placement_share()),
    row::<Cloud>(|board| 40 * MS + board.linear(10_000)).only_if(|board| board.is_tight),
    row::<engine::construction::Sweep>(|board| match board.is_tight {
        true => 2 * MS + board.linear(500),
        false => 20 * MS + board.linear(5000),
    }),
    JAM,
    row::<Cloud>(|board| 20 * MS + board.linear(5000))
        .only_if(|board| !board.is_tight && !board.has_few_holes)
        .after_rounds(2),
    row::<engine::regions::Regions>(|board| match board.has_few_holes {
        true => 20 * MS + board.linear(2000),
        false => board.linear(200),
    }),
    row::<engine::relaxation::Relaxation>(|board| 2 * MS + board.linear(200)),
    row::<engine::guided::Guided>(|board| 2 * MS + board.linear(20)).up_to(MOST_GUIDED),
    row::<engine::invariants::Frozen>(|board| board.linear(900)),
    row::<engine::nearby::Nearby>(|board| 10 * MS + board.linear(500)),
    PARTS,
    TILES,
];

/// In a search for the best solution, these go on once there is one.
const BUILDERS: &[Row] = &[
    row::<engine::construction::Placement>(|board| 10 * MS + board.placement_share()),
    row::<engine::construction::Sweep>(|board| 10 * MS + board.linear(2000)),
    row::<engine::regions::Regions>(|board| 10 * MS + board.linear(200)),
    row::<Cloud>(|board| 40 * MS + board.linear(10_000)).only_if(|board| board.is_tight),
    row::<engine::nearby::Nearby>(|board| 10 * MS + board.linear(500)),
];

/// About a millisecond of work.
pub const MS: u64 = 100_000;
/// Each round's shares are this many times the last one's. Most engines begin anew in each round.
const GROWTH: u64 = 3;
/// Guided search takes the most memory, so its turns stop growing before they crowd out the others.
const MOST_GUIDED: u64 = 8000 * MS;
/// Construction needs little memory and never gives up, so after a want of memory the rounds are
/// numbered: they go on to this many times the shares given until then.
const PATIENCE: u64 = 4;
/// Up to this many cells, exact search may well see every position.
const SMALL: u64 = 48;
/// Up to this many cells, search finds shorter solutions than construction, and often as soon.
const MIDDLE: u64 = 150;
/// From this many cells, placement carries each solid far, and takes more work for each cell.
const HUGE: u64 = 1500;
/// Tiles with more positions than this are beyond exact search, unless the goal is near.
const MANY_POSITIONS: f64 = 2e9;
/// Beyond this, placement and the sweep take many seconds.
const MANY_KINDS_TIMES_CELLS: u64 = 4_000_000;
/// With up to this many holes, the larger pieces have few moves, and a search over them is cheap.
const FEW_HOLES: usize = 8;

pub type Start = for<'a> fn(Task<'a>) -> Turn<'a>;

/// An engine, as [`Engine`] describes it, and the terms of its turns.
#[derive(Clone, Copy)]
pub struct Row {
    pub name: &'static str,
    pub start: Start,
    pub only_proves: bool,
    rules: &'static [Rule],
    supports: fn(&Puzzle) -> bool,
    first_share: fn(&Profile) -> u64,
    largest_share: u64,
    /// How many more rounds it sits out. Its share grows meanwhile.
    rounds_to_wait: u8,
    applies: fn(&Profile) -> bool,
}

const fn row<E: Engine>(first_share: fn(&Profile) -> u64) -> Row {
    let (name, start, rules, supports) = (E::NAME, E::start, E::RULES, E::supports);
    Row {
        name,
        start,
        only_proves: E::ONLY_PROVES,
        rules,
        supports,
        first_share,
        largest_share: UNBOUNDED,
        rounds_to_wait: 0,
        applies: |_| true,
    }
}

impl Row {
    /// An engine is never given a puzzle that uses a rule that it has not declared.
    pub fn takes(&self, puzzle: &Puzzle) -> bool {
        puzzle.uses_only(self.rules) && (self.supports)(puzzle)
    }

    const fn only_if(self, applies: fn(&Profile) -> bool) -> Self {
        Self { applies, ..self }
    }

    const fn after_rounds(self, rounds_to_wait: u8) -> Self {
        Self { rounds_to_wait, ..self }
    }

    const fn up_to(self, largest_share: u64) -> Self {
        Self { largest_share, ..self }
    }
}

/// The rows of all tables, by the names of their engines.
fn registry() -> BTreeMap<&'static str, Row> {
    let rows = [&[BEAM], NUMBERED_TILES, OPENING, SMALL_ROUND, MIDDLE_ROUND, LARGE_ROUND]
        .into_iter()
        .flatten();
    rows.map(|&row| (row.name, row)).collect()
}

pub fn engine_names() -> Vec<&'static str> {
    registry().into_keys().collect()
}

/// Whether exact search, given a disk, has a better chance than the other engines have without.
pub fn suits_exact_search(puzzle: &Puzzle) -> bool {
    puzzle.inner_floor_and_holes().0 as u64 <= MIDDLE && !has_the_schedule_for_tiles(puzzle)
}

/// Numbered tiles get IDA*, which stores no positions and so has no use for a disk.
pub fn has_the_schedule_for_tiles(puzzle: &Puzzle) -> bool {
    Tray::numbered(puzzle).is_some_and(|tray| tray.is_mostly_named())
}

/// The longest side of a piece, but for a few long ones that cover less than a tenth of what all do.
fn usual_span(puzzle: &Puzzle) -> usize {
    let mut covered = vec![0; puzzle.span() + 1];
    for shape in puzzle.start().iter().map(|piece| &puzzle.kind(piece.kind).shape) {
        covered[shape.height.max(shape.width)] += shape.area();
    }
    let (all, mut longer) = (covered.iter().sum::<usize>(), 0);
    let is_usual = |&side: &usize| {
        longer += covered[side];
        10 * longer >= all
    };
    (1..covered.len()).rev().find(is_usual).unwrap_or(1)
}

/// What the tables ask of a puzzle.
struct Profile<'p> {
    puzzle: &'p Puzzle,
    cells: u64,
    has_few_holes: bool,
    /// Whether solids are so crowded, for their size, that the cloud does better than the sweep.
    is_tight: bool,
    ends_exactly: bool,
}

impl<'p> Profile<'p> {
    fn new(puzzle: &'p Puzzle, ends_exactly: bool) -> Self {
        let (cells, holes) = puzzle.inner_floor_and_holes();
        let (cells, has_few_holes) = (cells as u64, holes <= FEW_HOLES);
        let is_crowded =
            || 20 * (holes + puzzle.start().len() - puzzle.solid_count()) < 11 * cells as usize;
        let is_tight =
            !has_few_holes && is_crowded() && 25 * holes < usual_span(puzzle) * cells as usize;
        Self { puzzle, cells, has_few_holes, is_tight, ends_exactly }
    }

    fn slots(&self, rows: &[Row]) -> Vec<Slot> {
        let rows = rows.iter().filter(|row| (row.applies)(self));
        rows.map(|&row| (row, (row.first_share)(self))).collect()
    }

    fn linear(&self, per_cell: u64) -> u64 {
        MS + per_cell * self.cells
    }

    fn solids(&self) -> impl Iterator<Item = &Piece> {
        let fluid = self.puzzle.fluid_kind();
        self.puzzle.start().iter().filter(move |piece| Some(piece.kind) != fluid)
    }

    /// Whether on a tray the other engines would take far longer, for a solution that is little shorter.
    fn suits_tiles(&self) -> bool {
        let kinds = self.puzzle.kinds().len() as u64;
        if kinds < 2 || !self.puzzle.has_only_units() {
            return false;
        }
        let holes = self.puzzle.hole_count() as u64;
        let is_crowded = self.cells > SMALL
            && self.puzzle.solid_count() as u64 >= (12 * holes).max(self.cells / 8);
        let is_nearly_numbered = holes <= 2 && 2 * kinds > self.cells;
        is_crowded || is_nearly_numbered || kinds * self.cells > MANY_KINDS_TIMES_CELLS
    }

    /// Whether a piece that is not of the fluid has to move, so that the fluid cannot decide.
    fn solids_must_move(&self) -> bool {
        let (fluid, start) = (self.puzzle.fluid_kind(), self.puzzle.start());
        let must_move = |piece: &Piece| Some(piece.kind) != fluid && !start.contains(piece);
        self.puzzle.goals().all(|goal| goal.iter().any(must_move))
    }

    /// With few holes in much fluid, enough to finish: the other engines take long to fail there.
    fn placement_share(&self) -> u64 {
        let fluid = (self.puzzle.start().len() - self.puzzle.solid_count()) as u64;
        let is_best = self.has_few_holes && self.puzzle.has_full_goal() && 3 * fluid > self.cells;
        self.linear(if is_best && self.cells >= HUGE { 4000 } else { 1000 })
    }

    /// Enough for the puzzles that people play by hand, and next to nothing where it is hopeless.
    fn first_exact_share(&self) -> u64 {
        let is_one_wide = self.puzzle.frame().height.min(self.puzzle.frame().width) == 1;
        match self.cells {
            // No other engine would get a turn that is of any use.
            ..=SMALL if self.ends_exactly && !is_one_wide && self.solids_must_move() => UNBOUNDED,
            ..=20 if Tray::of(self.puzzle).is_some_and(|it| it.positions() > MANY_POSITIONS) => {
                20 * MS
            }
            ..=20 => 1500 * MS,
            21..=SMALL if self.puzzle.kinds().iter().any(Kind::is_locked) => 200 * MS,
            _ if self.ends_exactly => 40 * MS,
            21..=SMALL => 10 * MS,
            cells if cells <= MIDDLE => 2 * MS,
            _ => MS / 2,
        }
    }

    /// A jam takes large pieces and little room. There, the proof or its failure comes soon.
    fn jam_share(&self) -> u64 {
        let may_jam =
            self.puzzle.solid_count() <= 200 && 5 * self.puzzle.hole_count() as u64 <= self.cells;
        if may_jam { self.linear(2500) } else { self.linear(100) }
    }

    /// Enough for any board below the 15-puzzle, and from there on for an easy position.
    fn exact_share_for_tiles(&self) -> u64 {
        match self.cells {
            _ if self.ends_exactly => UNBOUNDED,
            ..16 => 1500 * MS,
            _ => 20 * MS,
        }
    }
}

/// A turn, and its share.
type Slot = (Row, u64);

pub struct Schedule<'p> {
    puzzle: &'p Puzzle,
    turns: VecDeque<Slot>,
    /// The next round.
    round: Vec<Slot>,
    awaits_exact_search: bool,
    /// The sum of the bounded shares so far, and the sum past which no round begins.
    given: u64,
    most_given: u64,
    rounds_left: u64,
}

impl<'p> Schedule<'p> {
    fn of(puzzle: &'p Puzzle, turns: Vec<Slot>, round: Vec<Slot>) -> Self {
        let (turns, most_given, rounds_left) = (turns.into(), UNBOUNDED, UNBOUNDED);
        Self { puzzle, turns, round, awaits_exact_search: false, given: 0, most_given, rounds_left }
    }

    /// With `ends_exactly`, one round looks for a quick answer, and exact search does the rest.
    pub fn new(puzzle: &'p Puzzle, ends_exactly: bool) -> Self {
        let profile = Profile::new(puzzle, ends_exactly);
        let (cells, slots) = (profile.cells, |rows| profile.slots(rows));
        if has_the_schedule_for_tiles(puzzle) {
            return Self::of(puzzle, slots(NUMBERED_TILES), Vec::new());
        }
        let mut turns = slots(OPENING);
        let mut round = slots(match cells {
            ..=SMALL => SMALL_ROUND,
            _ if cells <= MIDDLE => MIDDLE_ROUND,
            _ => LARGE_ROUND,
        });
        if ends_exactly {
            round.retain(|(row, _)| {
                cells > SMALL && row.name != EXACT.name && row.rounds_to_wait == 0
            });
            turns.extend(round);
            round = vec![(EXACT, UNBOUNDED)];
        }
        Self { awaits_exact_search: EXACT.takes(puzzle), ..Self::of(puzzle, turns, round) }
    }

    /// Ends after the opening and so many rounds, whether or not the puzzle is decided.
    pub fn with_rounds(self, rounds: Option<u64>) -> Self {
        Self { rounds_left: rounds.unwrap_or(UNBOUNDED), ..self }
    }

    pub fn with_beam(mut self) -> Self {
        if BEAM.takes(self.puzzle) && !self.round.is_empty() {
            self.round.splice(..0, Profile::new(self.puzzle, false).slots(&[BEAM]));
        }
        self
    }

    /// The exact search that suits the puzzle, and its first share.
    pub fn exact_search(puzzle: &Puzzle) -> Slot {
        let profile = Profile::new(puzzle, false);
        match has_the_schedule_for_tiles(puzzle) {
            true => (EXACT_FOR_TILES, profile.exact_share_for_tiles()),
            false => (EXACT, profile.first_exact_share()),
        }
    }

    /// The engines whose further attempts may build a shorter solution, with their first shares.
    pub fn builders(puzzle: &Puzzle) -> Vec<Slot> {
        let profile = Profile::new(puzzle, false);
        if profile.cells <= SMALL || has_the_schedule_for_tiles(puzzle) {
            return Vec::new();
        }
        let mut slots = profile.slots(BUILDERS);
        slots.retain(|(row, _)| row.takes(puzzle) || StandIns::exist_for(puzzle));
        slots
    }

    /// One turn for one engine, after the inventory that all of them rely on.
    pub fn only(puzzle: &'p Puzzle, name: &str, share: u64) -> Self {
        let rows = [INVENTORY].into_iter().chain(registry().remove(name));
        Self::of(puzzle, rows.map(|row| (row, share)).collect(), Vec::new())
    }

    #[cfg(test)]
    pub fn scripted(puzzle: &'p Puzzle, round: &[(&'static str, Start)]) -> Self {
        let share = |name| if name == EXACT.name { UNBOUNDED } else { MS };
        let slot = |&(name, start)| (Row { name, start, ..EXACT }, share(name));
        Self::of(puzzle, Vec::new(), round.iter().map(slot).collect())
    }

    /// Whether exact search has yet to get its first turn.
    pub fn awaits_exact_search(&self) -> bool {
        self.awaits_exact_search
    }

    /// Whether an engine has a turn in the opening or the round that is under way.
    pub fn awaits(&self, name: &str) -> bool {
        self.turns.iter().any(|(row, _)| row.name == name)
    }

    /// A turn for a solution that is far above its bound. It grows with the steps to be saved.
    pub fn second_look(steps: u64, least: u64) -> Option<Slot> {
        Some((NEARBY, (steps.checked_sub(3 * least)? * MS / 2).min(500 * MS)))
    }

    pub fn leave_to_exact_search(&mut self) {
        (self.turns, self.round) = ([(EXACT, UNBOUNDED)].into(), Vec::new());
    }

    /// Takes out an engine that has nothing more to try. The complete searches never say so.
    pub fn retire(&mut self, name: &str) {
        self.round.retain(|(row, _)| row.name != name);
        self.turns.retain(|(row, _)| row.name != name);
    }

    /// Takes out an engine that has run short of memory.
    pub fn step_aside(&mut self, name: &str) {
        self.retire(name);
        // On a small board, construction succeeds at once or hardly ever.
        let is_small = self.puzzle.inner_floor_and_holes().0 as u64 <= SMALL;
        let least = if is_small { 500 * MS } else { 10_000 * MS };
        self.most_given = self.given.saturating_mul(PATIENCE).max(least);
    }

    pub fn next_turn(&mut self) -> Option<Slot> {
        loop {
            while self.turns.is_empty() && !self.round.is_empty() && self.given <= self.most_given {
                self.rounds_left = self.rounds_left.checked_sub(1)?;
                self.turns.extend(self.round.iter().filter(|(row, _)| row.rounds_to_wait == 0));
                for (row, share) in &mut self.round {
                    *share = share.saturating_mul(GROWTH).min(row.largest_share).max(*share);
                    row.rounds_to_wait = row.rounds_to_wait.saturating_sub(1);
                }
            }
            let (row, share) = self.turns.pop_front()?;
            if row.takes(self.puzzle) || StandIns::exist_for(self.puzzle) {
                self.awaits_exact_search &= row.name != EXACT.name;
                self.given = self.given.saturating_add(if share == UNBOUNDED { 0 } else { share });
                return Some((row, share));
            }
            self.retire(row.name);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::{CLASSIC, drawn, walked};

    #[test]
    fn no_engine_declares_more_rules_than_those_that_it_relies_on() {
        let rows = registry();
        let calls = ["frozen", "regions", "breadth-first"].map(|callee| ("relaxation", callee));
        let calls = calls.into_iter().chain([("sweep", "regions"), ("regions", "fluid")]);
        for (caller, callee) in calls.chain(rows.keys().map(|&name| (name, "inventory"))) {
            // The inventory is given each goal alone.
            let mut rules = rows[caller]
                .rules
                .iter()
                .filter(|&&it| (callee, it) != ("inventory", Rule::SeveralGoals));
            assert!(rules.all(|rule| rows[callee].rules.contains(rule)));
        }
    }

    #[test]
    fn an_engine_gets_no_turn_under_a_rule_that_it_has_not_declared() {
        let gets_turn = |puzzle, rules: &[Rule]| {
            let row = Row { rules: Vec::leak(rules.to_vec()), ..INVENTORY };
            let mut schedule = Schedule::only(puzzle, "", 1);
            schedule.turns = [(row, 1)].into();
            schedule.next_turn().is_some()
        };
        let puzzles: Vec<_> = (0..50).map(|seed| walked(seed, 5, 1).0).collect();
        for puzzle in &puzzles {
            let rules = puzzle.rules();
            assert!(gets_turn(puzzle, &rules) && !gets_turn(puzzle, &rules[1..]));
        }
        assert_eq!(drawn("ab.", ".ab").rules(), []);
        assert_eq!(drawn(CLASSIC.0, CLASSIC.1).rules(), [Rule::PartialGoal]);
        assert_eq!(drawn("aa/a#", "aa/a#").rules(), [Rule::Walls, Rule::Shapes]);
    }
}
