//! Cells, directions and shapes.

use std::sync::Arc;

use crate::model::Step;

/// An index into a board that is padded with a ring of walls, so that every real cell has four
/// neighbours. Cells compare in reading order.
pub type Cell = usize;

/// A row and a column, as users count them.
pub type Point = (i32, i32);

/// A point on the board, in two bytes, for tables that must be small.
pub type Coordinates = [u8; 2];

/// How many rows and how many columns lie between two points.
#[inline]
pub fn gaps(a: Coordinates, b: Coordinates) -> [u32; 2] {
    [a[0].abs_diff(b[0]).into(), a[1].abs_diff(b[1]).into()]
}

/// How many steps lie between two points on an empty board.
#[inline]
pub fn distance(a: Coordinates, b: Coordinates) -> u32 {
    gaps(a, b).iter().sum()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The direction from a cell to its neighbour.
    pub fn between(from: Cell, to: Cell) -> Self {
        Self::ALL[2 * usize::from(from.abs_diff(to) == 1) + usize::from(to > from)]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// How a step changes the row and the column.
    pub fn vector(self) -> [i32; 2] {
        [[-1, 0], [1, 0], [0, -1], [0, 1]][self as usize]
    }

    pub fn is_sideways(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }
}

/// The size of a board, and the numbering of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub height: usize,
    pub width: usize,
}

impl Frame {
    /// The distance between a cell and the one below it.
    pub fn stride(self) -> usize {
        self.width + 2
    }

    /// One more than the largest cell, padding included.
    pub fn padded_area(self) -> usize {
        (self.height + 2) * self.stride()
    }

    pub fn area(self) -> usize {
        self.height * self.width
    }

    /// The cell at a point, if that is on the board.
    pub fn cell(self, (row, col): Point) -> Option<Cell> {
        let (row, col) = (usize::try_from(row).ok()?, usize::try_from(col).ok()?);
        (row < self.height && col < self.width).then(|| self.at(row, col))
    }

    pub fn at(self, row: usize, col: usize) -> Cell {
        (row + 1) * self.stride() + col + 1
    }

    pub fn point(self, cell: Cell) -> Point {
        let (cell, stride) = (cell as i32, self.stride() as i32);
        (cell / stride - 1, cell % stride - 1)
    }

    pub fn coordinates(self, cell: Cell) -> Coordinates {
        <[i32; 2]>::from(self.point(cell)).map(|number| number as u8)
    }

    pub fn cell_at(self, [row, col]: Coordinates) -> Cell {
        self.at(row.into(), col.into())
    }

    /// How many rows or columns lie behind a cell, for one who heads this way.
    pub fn lines_behind(self, cell: Cell, heading: Direction) -> usize {
        let [row, col] = self.coordinates(cell).map(usize::from);
        [self.height - 1 - row, row, self.width - 1 - col, col][heading as usize]
    }

    /// Every cell of the board, in reading order.
    pub fn cells(self) -> impl DoubleEndedIterator<Item = Cell> {
        (0..self.height).flat_map(move |row| self.at(row, 0)..self.at(row, self.width))
    }

    /// A cell's rank in reading order, padding not counted.
    pub fn rank(self, cell: Cell) -> usize {
        let (row, col) = self.point(cell);
        row as usize * self.width + col as usize
    }

    pub fn distance(self, from: Cell, to: Cell) -> usize {
        distance(self.coordinates(from), self.coordinates(to)) as usize
    }

    pub fn offset(self, direction: Direction) -> isize {
        let stride = self.stride() as isize;
        [-stride, stride, -1, 1][direction as usize]
    }

    /// The cells within this many rows and columns of a cell.
    pub fn square(self, centre: Cell, radius: usize) -> impl Iterator<Item = Cell> {
        let ((row, col), radius) = (self.point(centre), radius as i32);
        let line =
            move |row| (col - radius..=col + radius).filter_map(move |col| self.cell((row, col)));
        (row - radius..=row + radius).flat_map(line)
    }

    /// The cells beside one of the board, in the order of [`Direction::ALL`].
    pub fn neighbours(self, cell: Cell) -> [Cell; 4] {
        [cell - self.stride(), cell + self.stride(), cell - 1, cell + 1]
    }

    pub fn next(self, cell: Cell, direction: Direction) -> Cell {
        cell.wrapping_add_signed(self.offset(direction))
    }
}

/// The cells of a piece, relative to its place: its first cell in reading order.
#[derive(Clone, Debug)]
pub struct Shape {
    points: Arc<[Point]>,
    body: Arc<[isize]>,
    leading: [Arc<[isize]>; 4],
    /// The size of the bounding box.
    pub height: usize,
    pub width: usize,
    /// How many columns the shape reaches to the left of its place.
    pub overhang: usize,
    /// How many more cells its edges have than those of its bounding box, in fours. Windows, teeth and
    /// patches make a step cost this much more work. It is 0 for rectangles and for small shapes.
    pub raggedness: usize,
}

impl Shape {
    /// `points` must be distinct, in reading order, start with (0, 0) and fit into the frame.
    pub fn new(points: Vec<Point>, frame: Frame) -> Self {
        let stride = frame.stride() as isize;
        let body: Arc<[isize]> =
            points.iter().map(|&(row, col)| row as isize * stride + col as isize).collect();
        let leading: [Arc<[isize]>; 4] = Direction::ALL.map(|direction| {
            let moved = body.iter().map(|offset| offset + frame.offset(direction));
            moved.filter(|offset| body.binary_search(offset).is_err()).collect()
        });
        let (left, right) =
            points.iter().fold((0, 0), |(left, right), &(_, col)| (col.min(left), col.max(right)));
        let height = points.last().map_or(0, |&(row, _)| row as usize + 1);
        let width = (right - left + 1) as usize;
        let edges =
            leading[Direction::Down as usize].len() + leading[Direction::Right as usize].len();
        Self {
            height,
            width,
            overhang: -left as usize,
            raggedness: edges.saturating_sub(height + width) / 4,
            points: points.into(),
            body,
            leading,
        }
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn area(&self) -> usize {
        self.body.len()
    }

    pub fn is_rectangle(&self) -> bool {
        self.area() == self.height * self.width
    }

    /// Whether the shape stays on the board with its place at this point.
    pub fn fits_frame(&self, frame: Frame, (row, col): Point) -> bool {
        let (top, left) = (i64::from(row), i64::from(col) - self.overhang as i64);
        top >= 0
            && left >= 0
            && top + self.height as i64 <= frame.height as i64
            && left + self.width as i64 <= frame.width as i64
    }

    pub fn cells(&self, place: Cell) -> impl ExactSizeIterator<Item = Cell> + Clone + '_ {
        self.body.iter().map(move |&offset| place.wrapping_add_signed(offset))
    }

    /// The cells that a step newly covers.
    pub fn entered(&self, step: Step) -> impl ExactSizeIterator<Item = Cell> + Clone + '_ {
        self.leading(step.from(), step.direction())
    }

    /// The cells that one step from `place` newly covers. The step back uncovers the same cells.
    pub fn leading(
        &self,
        place: Cell,
        direction: Direction,
    ) -> impl ExactSizeIterator<Item = Cell> + Clone + '_ {
        let offsets = self.leading[direction as usize].iter();
        offsets.map(move |&offset| place.wrapping_add_signed(offset))
    }
}
