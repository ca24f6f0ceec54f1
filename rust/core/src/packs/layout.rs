//! A preset's board with blocks on it, and which of them a level needs.

use crate::explore::{DistanceTable, ShortestSolutions, Unfinished, is_within};
use crate::model::{KindSpec, Metric, Point, Puzzle, PuzzleSpec};
use crate::runtime::{Budget, Stop};

/// A height and a width.
pub type Size = (u8, u8);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    pub size: Size,
    /// Where the first block must go.
    pub goal: Block,
    /// The other pieces. A block of any further size is a wall.
    pub pieces: &'static [Size],
    pub is_axis_locked: bool,
}

/// A piece or a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block {
    pub row: u8,
    pub col: u8,
    pub size: Size,
}

impl Block {
    fn point(self) -> Point {
        (self.row.into(), self.col.into())
    }

    pub fn points(self) -> impl Iterator<Item = (u8, u8)> {
        let Self { row, col, size: (height, width) } = self;
        (row..row + height).flat_map(move |row| (col..col + width).map(move |col| (row, col)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Layout {
    pub board: &'static Board,
    /// The goal's piece comes first.
    pub blocks: Vec<Block>,
}

impl Board {
    /// The goal's piece alone, where it must go.
    pub fn solved(&'static self) -> Layout {
        Layout { board: self, blocks: vec![self.goal] }
    }

    /// The goal's piece is of kind 0.
    fn kind(&self, size: Size) -> Option<usize> {
        self.pieces.iter().position(|&it| it == size).map(|index| index + 1)
    }

    pub fn is_wall(&self, block: Block) -> bool {
        block.size != self.goal.size && self.kind(block.size).is_none()
    }
}

impl Layout {
    pub fn puzzle(&self) -> Puzzle {
        let Self { board, blocks } = self;
        let kind = |(index, &size): (usize, &Size)| KindSpec {
            cells: Block { row: 0, col: 0, size }
                .points()
                .map(|it| (it.0.into(), it.1.into()))
                .collect(),
            sideways: !board.is_axis_locked || size.0 == 1,
            up_and_down: !board.is_axis_locked || size.1 == 1,
            label: (index == 0).then(|| "A".into()),
            doors: Vec::new(),
        };
        let others = blocks[1..].iter().flat_map(|it| Some((board.kind(it.size)?, it.point())));
        let spec = PuzzleSpec {
            height: board.size.0.into(),
            width: board.size.1.into(),
            walls: self.walls().map(Block::point).collect(),
            kinds: [&board.goal.size]
                .into_iter()
                .chain(board.pieces)
                .enumerate()
                .map(kind)
                .collect(),
            start: [(0, blocks[0].point())].into_iter().chain(others).collect(),
            goals: vec![vec![(0, board.goal.point())]],
            partial: true,
        };
        Puzzle::new(spec).expect("blocks are put only where they fit")
    }

    /// A position from the table of a puzzle without walls.
    pub fn in_table(board: &'static Board, table: &DistanceTable, number: usize) -> Self {
        let mut pieces = table.pieces(number);
        pieces.sort_unstable();
        let blocks = pieces.into_iter().map(|piece| {
            let [row, col] = table.puzzle().frame().coordinates(piece.place);
            let size = piece.kind.checked_sub(1).map_or(board.goal.size, |it| board.pieces[it]);
            Block { row, col, size }
        });
        Self { board, blocks: blocks.collect() }
    }

    pub fn number_in(&self, table: &DistanceTable) -> usize {
        table.number(self.puzzle().start()).expect("the table has the position")
    }

    pub fn pieces(&self) -> impl DoubleEndedIterator<Item = Block> {
        self.blocks.iter().copied().filter(|&it| !self.board.is_wall(it))
    }

    pub fn walls(&self) -> impl Iterator<Item = Block> {
        self.blocks.iter().copied().filter(|&it| self.board.is_wall(it))
    }

    pub fn mirrored(&self) -> Self {
        let image = |&it: &Block| Block { col: self.board.size.1 - it.col - it.size.1, ..it };
        Self { board: self.board, blocks: self.blocks.iter().map(image).collect() }
    }

    pub fn sorted(mut self) -> Self {
        self.blocks[1..].sort_unstable();
        self
    }

    /// The same for a layout and its mirror image.
    pub fn canonical(&self) -> Self {
        self.mirrored().sorted().min(self.clone().sorted())
    }

    pub fn rows(&self) -> Vec<String> {
        let mut rows = vec![vec!['.'; self.board.size.1.into()]; self.board.size.0.into()];
        let mut letters = 'A'..='Z';
        for block in self.clone().sorted().blocks {
            let letter = if self.board.is_wall(block) { None } else { letters.next() };
            for (row, col) in block.points() {
                rows[usize::from(row)][usize::from(col)] = letter.unwrap_or('#');
            }
        }
        rows.into_iter().map(String::from_iter).collect()
    }

    pub fn explored(&self, metric: Metric, budget: &Budget) -> Result<DistanceTable, Stop> {
        DistanceTable::explore(&self.puzzle(), metric, budget).map_err(stop_of)
    }

    /// The blocks that no shortest solution moves, walls last. Only these can be there for nothing:
    /// any other is needed, since a solution is the shorter for leaving out its moves.
    pub fn idle_blocks(&self, solutions: &ShortestSolutions) -> Vec<Block> {
        let frame = self.puzzle().frame();
        let place = |it: &Block| frame.at(it.row.into(), it.col.into());
        let mut idle = self.blocks.clone();
        idle.retain(|it| !solutions.left.contains(&place(it)));
        idle.sort_by_key(|&it| self.board.is_wall(it));
        idle
    }

    /// The layout without a block, unless that has a solution shorter than `length`.
    pub fn without(
        &self,
        block: Block,
        length: usize,
        metric: Metric,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let mut rest = self.clone();
        rest.blocks.retain(|&it| it != block);
        Ok((!is_within(rest.puzzle(), length - 1, metric, budget)?).then_some(rest))
    }
}

pub fn stop_of(unfinished: Unfinished) -> Stop {
    unfinished.stop.expect("tables honour the presets' rules")
}
