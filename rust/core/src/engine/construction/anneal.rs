//! Makes room on a crowded board by simulated annealing: random steps with a bias away from one
//! side or one cell, so that the holes gather there.

use super::Mover;
use crate::model::{Board, Cell, Direction, Grid};
use crate::runtime::Halt;

const ROUNDS_PER_LINE: usize = 60;
const ROUNDS_AT_ONCE: usize = 8;
const REPELLING_TEMPERATURE: f64 = 2.0;

#[derive(Clone, Copy)]
pub struct Annealing {
    /// The first temperature: how readily pieces step against the bias.
    pub temperature: f64,
    /// Annealing toward a side ends when no more than this share of the first lines is filled.
    pub fill: f64,
    /// How far and how long pieces are first repelled.
    pub radius: usize,
    pub rounds: usize,
}

/// Annealing that is under way.
pub struct Drift {
    bias: Bias,
    /// The pieces that drift.
    ids: Vec<usize>,
    temperature: f64,
    round: usize,
    rounds: usize,
}

enum Bias {
    /// Toward a side, until less than the share `fill` of the cells at the `top` is filled.
    Toward {
        down: Direction,
        top: Vec<Cell>,
        fill: f64,
    },
    Away(Cell),
}

impl Mover<'_> {
    /// Pieces will fall until the first `lines` lines are mostly holes, or the rounds are over.
    pub fn fall_toward(
        &self,
        board: &Board,
        down: Direction,
        lines: usize,
        annealing: Annealing,
    ) -> Drift {
        let frame = self.frame;
        let line_of = |cell| frame.lines_behind(cell, down);
        // Holes from deeper down would not arrive in time.
        let depth = if down.is_sideways() { frame.width } else { frame.height };
        let deepest = (2 * lines * frame.area() / self.holes.max(1)).min(depth);
        let pieces = board.grid().pieces();
        let ids: Vec<usize> =
            (0..pieces.len()).filter(|&id| line_of(pieces[id].place) < deepest).collect();
        let top: Vec<Cell> = frame.cells().filter(|&cell| line_of(cell) < lines).collect();
        let (Annealing { temperature, fill, .. }, rounds) = (annealing, ROUNDS_PER_LINE * deepest);
        Drift { bias: Bias::Toward { down, top, fill }, ids, temperature, round: 0, rounds }
    }

    /// The pieces around a cell will drift away from it.
    pub fn repel_from(
        &mut self,
        board: &Board,
        centre: Cell,
        radius: usize,
        rounds: usize,
    ) -> Result<Drift, Halt> {
        let frame = self.frame;
        let is_first_cell =
            |cell| board.grid().owner(cell).filter(|&id| board.grid().pieces()[id].place == cell);
        let unlocked = frame.square(centre, radius).filter(|&cell| !board.is_locked(cell));
        let ids: Vec<usize> = unlocked.filter_map(is_first_cell).collect();
        self.work.spend(2 * radius * radius)?;
        Ok(Drift {
            bias: Bias::Away(centre),
            ids,
            temperature: REPELLING_TEMPERATURE,
            round: 0,
            rounds,
        })
    }

    /// Anneals for a few rounds, and says whether the drift is over.
    pub fn anneal(&mut self, board: &mut Board, drift: &mut Drift) -> Result<bool, Halt> {
        let Drift { ref bias, ref ids, temperature, round: first, rounds } = *drift;
        if let Bias::Toward { top, fill, .. } = bias {
            // The rounds pay for this count, unless the pieces are very few.
            self.work.spend(top.len().saturating_sub(256 * ids.len()) / 16)?;
            let filled = top.iter().filter(|&&cell| !board.grid().is_hole(cell)).count();
            if (filled as f64) < fill * top.len() as f64 {
                return Ok(true);
            }
        }
        let (frame, round_work) = (self.frame, work_of_a_round(board.grid(), ids));
        drift.round = rounds.min(first + ROUNDS_AT_ONCE);
        for round in first..drift.round {
            let temperature = temperature * (1.0 - round as f64 / rounds as f64);
            match *bias {
                Bias::Toward { down, .. } => {
                    self.annealing_round(board, ids, temperature, |_, _, way| {
                        way == down.opposite()
                    })
                }
                Bias::Away(centre) => {
                    let (row, col) = frame.point(centre);
                    self.annealing_round(board, ids, temperature, |grid, id, direction| {
                        let (shape, (top, left)) =
                            (&grid.kind(id).shape, frame.point(grid.pieces()[id].place));
                        let below = 2 * (top - row) + shape.height as i32 - 1;
                        let right = 2 * (left - col) + shape.width as i32 - 1;
                        [below > 0, below < 0, right > 0, right < 0][direction as usize]
                    })
                }
            }?;
            self.work.spend(round_work)?;
        }
        Ok(drift.round == rounds)
    }

    /// Offers each piece one random step. Uphill, a broad piece takes it less often than a narrow
    /// one, and both less often as the temperature falls.
    fn annealing_round(
        &mut self,
        board: &mut Board,
        ids: &[usize],
        temperature: f64,
        is_uphill: impl Fn(&Grid, usize, Direction) -> bool,
    ) -> Result<(), Halt> {
        self.claim_log(board)?;
        let acceptance = (256.0 * temperature / (temperature + 1.0)) as u8;
        for &id in ids {
            let bits = self.random.u64(..);
            let direction = Direction::ALL[bits as usize % 4];
            if !board.grid().can_step(id, direction) {
                continue;
            }
            let place = board.grid().pieces()[id].place;
            let mut ahead = board.grid().kind(id).shape.leading(place, direction);
            let dice = (1..8).map(|byte| (bits >> (8 * byte)) as u8);
            let is_accepted = dice.take(ahead.len()).all(|die| die < acceptance);
            let is_allowed = is_accepted || !is_uphill(board.grid(), id, direction);
            if is_allowed && ahead.all(|cell| board.is_hole(cell)) {
                board.step(place, direction);
            }
        }
        Ok(())
    }
}

fn work_of_a_round(grid: &Grid, ids: &[usize]) -> usize {
    ids.iter().map(|&id| 2 + grid.kind(id).shape.raggedness).sum()
}
