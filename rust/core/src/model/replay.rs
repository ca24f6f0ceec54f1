//! The one replay, behind the checker and every engine.

use std::cmp::Ordering::{Equal, Greater, Less};

use crate::model::{Direction, Grid, Length, PieceName, Point, Puzzle, Slide, distance};

/// Why a slide is illegal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("row {}, column {} is off the board", .0.0, .0.1)]
    OffBoard(Point),
    #[error("there is no piece at row {}, column {}", .0.0, .0.1)]
    NoPiece(Point),
    #[error("row {}, column {} is not the first cell of {piece}", .point.0, .point.1)]
    NotThePlace { point: Point, piece: PieceName },
    #[error("{0} does not move")]
    Empty(PieceName),
    #[error("{0} would move diagonally")]
    Diagonal(PieceName),
    #[error("{0} cannot slide along that axis")]
    Locked(PieceName),
    #[error("{0} would leave the board")]
    Leaves(PieceName),
    #[error("{piece} is blocked by {obstacle}")]
    Blocked { piece: PieceName, obstacle: PieceName },
    #[error("{piece} is blocked by the wall at row {}, column {}", .wall.0, .wall.1)]
    Walled { piece: PieceName, wall: Point },
    #[error("{piece} may not enter the door at row {}, column {}", .door.0, .door.1)]
    Barred { piece: PieceName, door: Point },
}

impl Fault {
    /// The place of the piece that is in the way, if it is a piece.
    pub fn obstacle(&self) -> Option<Point> {
        match self {
            Self::Blocked { obstacle, .. } => Some(obstacle.place),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    /// The index of the first illegal slide, and its fault.
    pub fault: Option<(usize, Fault)>,
    pub reaches_goal: bool,
    /// The length of the slides before any fault.
    pub length: Length,
}

/// Plays the slides from the start, cell by cell.
#[cfg(test)]
pub fn replay(puzzle: &Puzzle, slides: impl IntoIterator<Item = Slide>) -> Replay {
    let mut replayer = Replayer::new(puzzle);
    let fault = (0..).zip(slides).find_map(|(index, it)| Some((index, replayer.play(it).err()?)));
    replayer.ending(fault)
}

/// A replay that is given its slides one at a time.
pub struct Replayer<'p> {
    grid: Grid<'p>,
    length: Length,
    last: Option<(usize, Direction)>,
    has_only_units: bool,
}

impl<'p> Replayer<'p> {
    pub fn new(puzzle: &'p Puzzle) -> Self {
        let (grid, has_only_units) = (Grid::new(puzzle, puzzle.start()), puzzle.has_only_units());
        Self { grid, length: Length::default(), last: None, has_only_units }
    }

    /// Makes a slide, and returns at most how many cells that looked at.
    #[inline]
    pub fn play(&mut self, slide: Slide) -> Result<usize, Fault> {
        let Self { grid, length, last, has_only_units } = self;
        let quick = has_only_units.then(|| step_of_a_unit(grid, slide)).flatten();
        let (id, direction, distance) = quick.map_or_else(|| play(grid.puzzle, grid, slide), Ok)?;
        length.steps += distance;
        length.straight += u64::from(*last != Some((id, direction)));
        length.moves += u64::from(last.is_none_or(|(last_id, _)| last_id != id));
        *last = Some((id, direction));
        let edge =
            if *has_only_units { 1 } else { grid.kind(id).shape.leading(0, direction).len() };
        Ok(edge * distance as usize)
    }

    /// Where the start's pieces stand after the legal slides.
    pub fn places(&self) -> impl Iterator<Item = Point> {
        self.grid.pieces().iter().map(|piece| self.grid.puzzle.frame().point(piece.place))
    }

    /// What the replay has found, given the illegal slide that ended it, if any.
    pub fn ending(&self, fault: Option<(usize, Fault)>) -> Replay {
        let reaches_goal = fault.is_none() && self.grid.meets_goal();
        Replay { fault, reaches_goal, length: self.length }
    }
}

/// Makes the slide if it is one legal step, without a look at its kind. Each numbered tile is a kind
/// of its own, so on a large board that look would miss the cache.
#[inline]
fn step_of_a_unit(grid: &mut Grid, slide: Slide) -> Option<(usize, Direction, u64)> {
    let (frame, Slide { row, col, to_row, to_col }) = (grid.puzzle.frame(), slide);
    let (from, to) =
        (frame.cell((row.into(), col.into()))?, frame.cell((to_row.into(), to_col.into()))?);
    let id = grid
        .owner(from)
        .filter(|_| grid.is_hole(to) && distance([row, col], [to_row, to_col]) == 1)?;
    grid.move_unit(id, from, to);
    Some((id, Direction::between(from, to), 1))
}

/// Makes one slide, and returns its piece, direction and distance. An illegal one moves nothing.
fn play(puzzle: &Puzzle, grid: &mut Grid, slide: Slide) -> Result<(usize, Direction, u64), Fault> {
    let frame = puzzle.frame();
    let point = (slide.row.into(), slide.col.into());
    let place = frame.cell(point).ok_or(Fault::OffBoard(point))?;
    let id = grid.owner(place).ok_or(Fault::NoPiece(point))?;
    let piece = grid.pieces()[id];
    let name = || puzzle.name(piece);
    if piece.place != place {
        return Err(Fault::NotThePlace { point, piece: name() });
    }
    let direction = match (slide.to_row.cmp(&slide.row), slide.to_col.cmp(&slide.col)) {
        (Less, Equal) => Direction::Up,
        (Greater, Equal) => Direction::Down,
        (Equal, Less) => Direction::Left,
        (Equal, Greater) => Direction::Right,
        (Equal, Equal) => return Err(Fault::Empty(name())),
        _ => return Err(Fault::Diagonal(name())),
    };
    if !grid.kind(id).slides(direction) {
        return Err(Fault::Locked(name()));
    }
    let distance = slide.distance();
    // A long slide is tested in one go. Stepping finds the fault, and is quicker for a thin edge.
    let (shape, steps) = (&grid.kind(id).shape, usize::from(distance));
    let is_done = distance > 2
        && (grid.glide(id, direction, steps)
            || (shape.leading(place, direction).len() * steps > shape.area()
                && grid.sweep(id, direction, steps)));
    for made in 0..if is_done { 0 } else { distance } {
        let mut ahead = grid.kind(id).shape.leading(grid.pieces()[id].place, direction);
        if let Some(cell) = ahead.find(|&cell| !grid.may_enter(id, cell)) {
            let (piece, wall) = (name(), frame.point(cell));
            let obstacle = grid.owner(cell).map(|other| puzzle.name(grid.pieces()[other]));
            (0..made).for_each(|_| grid.step(id, direction.opposite()));
            return Err(match obstacle {
                Some(obstacle) => Fault::Blocked { piece, obstacle },
                None if frame.cell(wall).is_none() => Fault::Leaves(piece),
                None if puzzle.is_wall(cell) => Fault::Walled { piece, wall },
                None => Fault::Barred { piece, door: wall },
            });
        }
        grid.step(id, direction);
    }
    Ok((id, direction, distance.into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::drawn;

    fn run(slides: &[[u8; 4]]) -> Replay {
        let puzzle = drawn("AA.b./..#../c....", "...../..#../...AA");
        replay(&puzzle, slides.iter().copied().map(Slide::from_bytes))
    }

    #[test]
    fn counts_in_all_three_metrics() {
        let replay = run(&[[2, 0, 2, 2], [2, 2, 2, 4], [2, 4, 0, 4], [0, 0, 2, 0], [2, 0, 2, 3]]);
        assert!(replay.reaches_goal);
        assert_eq!(replay.length, Length { steps: 11, straight: 4, moves: 2 });
    }

    #[test]
    fn names_each_fault() {
        for (slide, cause) in [
            ([9, 0, 9, 1], "row 9, column 0 is off the board"),
            ([1, 0, 1, 1], "no piece at row 1, column 0"),
            ([0, 1, 1, 1], "not the first cell"),
            ([0, 0, 0, 0], "does not move"),
            ([0, 0, 1, 1], "diagonally"),
            ([2, 0, 3, 0], "leave the board"),
            ([0, 0, 0, 3], "blocked by the 1x1 piece at row 0, column 3"),
        ] {
            let (index, fault) = run(&[slide]).fault.unwrap();
            assert!(index == 0 && fault.to_string().contains(cause), "{slide:?}: {fault}");
        }
        let (index, fault) = run(&[[0, 3, 0, 2], [0, 2, 2, 2]]).fault.unwrap();
        assert!(index == 1 && fault.to_string().contains("the wall at row 1, column 2"));
    }
}
