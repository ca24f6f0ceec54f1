//! Turns a path of positions into steps, by bringing the holes to where each solid needs them.

use super::{CellSet, Key, RegionSpace, Solid, Successor};
use crate::algorithms::SearchTree;
use crate::engine::fluid;
use crate::model::{Board, Cell, Content, Direction};
use crate::runtime::{Claim, Halt, Work};

/// Plays a path on a board that is in its first position.
pub fn play(
    space: &mut RegionSpace,
    path: &[Vec<u32>],
    board: &mut Board,
    log_memory: &mut Claim,
    work: &mut Work,
) -> Result<(), Halt> {
    let mut router = Router {
        log_memory,
        holes: space.holes_among(board.grid().pieces()),
        tree: SearchTree::new(board.frame),
        board,
    };
    for pair in path.windows(2) {
        let [before, after] = [0, 1].map(|index| Key(&pair[index]).solids());
        let may_move = |_: &RegionSpace, solid: Solid| {
            before.binary_search(&solid.0).is_ok() != after.binary_search(&solid.0).is_ok()
        };
        space.any_successor(Key(&pair[0]), may_move, work, |space, next, work| {
            let is_on_path = next.key() == Key(&pair[1]);
            if is_on_path {
                router.step(space, next, work)?;
            }
            Ok(is_on_path)
        })?;
    }
    Ok(())
}

struct Router<'a, 'p, 'b> {
    log_memory: &'a mut Claim<'b>,
    board: &'a mut Board<'p>,
    holes: CellSet,
    tree: SearchTree,
}

impl Router<'_, '_, '_> {
    fn step(&mut self, space: &RegionSpace, next: &Successor, work: &mut Work) -> Result<(), Halt> {
        let tiling = &space.tiling;
        let shape = &space.puzzle.kind(next.from.kind()).shape;
        let (from, to) = (space.place(next.from), space.place(next.to));
        let direction = Direction::between(from, to);
        let overlap_of = |cell| space.overlap_at(tiling.spot(cell));
        let mut surplus: Vec<i32> = next.overlaps.iter().map(|it| -(it.holes as i32)).collect();
        let mut patches = 0;
        space.visit_overlaps(|overlap, patch| {
            surplus[overlap] += self.holes.within(patch).count_ones() as i32;
            patches += 1;
        });
        work.spend(4 * patches)?;

        let mut wanted: Vec<Cell> = shape.leading(from, direction).collect();
        let (ahead, mut done, mut short) = (wanted.clone(), 0, 0);
        loop {
            if done == wanted.len() {
                // The cells ahead are clear. Now supply the overlaps that the step would cut off.
                let Some(further) = surplus[short..].iter().position(|&holes| holes < 0) else {
                    break;
                };
                short += further;
                work.spend(ahead.len() / 16)?;
                let is_short =
                    |cell, content| content == Content::Fluid && overlap_of(cell) == Some(short);
                wanted.push(self.route(&ahead, is_short, work)?[0]);
                surplus[short] += 1;
            }
            let cell = wanted[done];
            done += 1;
            if self.board.content(cell) == Content::Fluid {
                let is_spare = |cell, content| {
                    content == Content::Hole
                        && overlap_of(cell).is_some_and(|overlap| surplus[overlap] > 0)
                };
                let route = self.route(&[cell], is_spare, work)?;
                surplus[overlap_of(route[0]).expect("a spare hole is in a share")] -= 1;
                self.log_memory.set(2 * size_of_val(self.board.log()))?;
                fluid::shift(self.board, &route);
                [route[0], cell].into_iter().for_each(|cell| self.holes.flip(tiling.spot(cell)));
            }
        }
        self.log_memory.set(2 * size_of_val(self.board.log()))?;
        self.board.step(from, direction);
        let behind = shape.leading(to, direction.opposite());
        behind.chain(ahead).for_each(|cell| self.holes.flip(tiling.spot(cell)));
        Ok(())
    }

    /// A shortest way through a region, from the nearest cell that is sought to one of the `ends`.
    fn route(
        &mut self,
        ends: &[Cell],
        is_sought: impl Fn(Cell, Content) -> bool,
        work: &mut Work,
    ) -> Result<Vec<Cell>, Halt> {
        self.tree.begin(ends);
        for index in 0.. {
            work.spend(2)?;
            let cell = self.tree.queue[index].0;
            if is_sought(cell, self.board.content(cell)) {
                return Ok(self.tree.path_from(cell));
            }
            for next in self.board.frame.neighbours(cell) {
                let is_open = matches!(self.board.content(next), Content::Hole | Content::Fluid);
                if is_open && self.tree.cost(next).is_none() {
                    self.tree.mark(next, cell, 0);
                    self.tree.queue.push((next, 0));
                }
            }
        }
        unreachable!("a region has the holes that its key counts")
    }
}
