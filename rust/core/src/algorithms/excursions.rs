//! Cuts a piece's round trips: it may as well stay if no other piece comes there while it is away.

use crate::model::{Cell, Frame, Shape, Step};

const NONE: u32 = u32::MAX;
/// The longest round trip that is noticed, once those inside it are cut.
const LONGEST: usize = 8;

struct Record {
    step: Step,
    /// The same piece's step before this one.
    previous: u32,
    /// `NONE` once the step is cut.
    piece: u32,
}

/// Takes in legal steps one by one, and gives back those that are left.
pub struct Excursions {
    frame: Frame,
    records: Vec<Record>,
    /// For each cell, the top of its stack in `entries`.
    tops: Vec<u32>,
    /// A step that entered a cell, and the entry below it.
    entries: Vec<(u32, u32)>,
    /// For each piece, its latest step.
    latest: Vec<u32>,
    touched: Vec<Cell>,
}

impl Excursions {
    pub fn new(frame: Frame, pieces: usize) -> Self {
        let (tops, latest) = (vec![NONE; frame.padded_area()], vec![NONE; pieces]);
        Self { frame, records: vec![], tops, entries: vec![], latest, touched: vec![] }
    }

    pub fn push(&mut self, piece: usize, shape: &Shape, step: Step) {
        let (to, previous) = (step.to(self.frame), self.latest[piece]);
        if let Some(departure) = self.departure(previous, to)
            && shape.cells(to).all(|cell| !self.was_entered(cell, piece as u32, departure))
        {
            while self.latest[piece] != NONE && self.latest[piece] >= departure {
                let record = &mut self.records[self.latest[piece] as usize];
                (record.piece, self.latest[piece]) = (NONE, record.previous);
            }
            return;
        }
        self.latest[piece] = self.records.len() as u32;
        self.records.push(Record { step, previous, piece: piece as u32 });
        for cell in shape.entered(step) {
            let below = std::mem::replace(&mut self.tops[cell], self.entries.len() as u32);
            self.entries.push((self.latest[piece], below));
            if below == NONE {
                self.touched.push(cell);
            }
        }
    }

    /// Hands over each step that is left, after its piece, and starts afresh.
    pub fn drain(&mut self, mut keep: impl FnMut(u32, Step)) {
        self.touched.drain(..).for_each(|cell| self.tops[cell] = NONE);
        self.entries.clear();
        for record in self.records.drain(..).filter(|record| record.piece != NONE) {
            self.latest[record.piece as usize] = NONE;
            keep(record.piece, record.step);
        }
    }

    /// The step by which a piece last left a place.
    fn departure(&self, mut index: u32, place: Cell) -> Option<u32> {
        for _ in 1..LONGEST {
            let record = self.records.get(index as usize)?;
            if record.step.from() == place {
                return Some(index);
            }
            index = record.previous;
        }
        None
    }

    /// Whether another piece has entered the cell since that step.
    fn was_entered(&mut self, cell: Cell, mover: u32, since: u32) -> bool {
        let mut entry = self.tops[cell];
        while let Some(&(index, below)) = self.entries.get(entry as usize)
            && index > since
        {
            match self.records[index as usize].piece {
                NONE if entry == self.tops[cell] => self.tops[cell] = below,
                piece if piece != NONE && piece != mover => return true,
                _ => {}
            }
            entry = below;
        }
        false
    }
}
