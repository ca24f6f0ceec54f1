//! Packs slides that are written plainly. All else, and every message, is left to Python.

use pyo3::prelude::*;
use pyo3::types::PyBytes;

/// The slides of the plain lines that a text opens with, and how many characters those take.
#[pyfunction]
pub fn pack_lines<'py>(py: Python<'py>, text: &str) -> (Bound<'py, PyBytes>, usize) {
    pack(py, text, Cursor::line)
}

/// The same for JSON's lists of four numbers, each with a comma after it.
#[pyfunction]
pub fn pack_lists<'py>(py: Python<'py>, text: &str) -> (Bound<'py, PyBytes>, usize) {
    pack(py, text, Cursor::list)
}

fn pack<'py, 't>(
    py: Python<'py>,
    text: &'t str,
    read: impl Fn(&mut Cursor<'t>) -> Option<[u8; 4]>,
) -> (Bound<'py, PyBytes>, usize) {
    let (mut cursor, mut slides, mut taken) = (Cursor(text.as_bytes()), Vec::new(), 0);
    while let Some(slide) = read(&mut cursor) {
        slides.push(slide);
        // Only ASCII is taken, so bytes are characters.
        taken = text.len() - cursor.0.len();
    }
    (PyBytes::new(py, slides.as_flattened()), taken)
}

/// The text that is yet to be read.
struct Cursor<'t>(&'t [u8]);

impl Cursor<'_> {
    /// Python refuses a line that is far longer.
    const LONGEST_LINE: usize = 1000;

    #[inline]
    fn line(&mut self) -> Option<[u8; 4]> {
        let (mut slide, before) = ([0; 4], self.0.len());
        self.skip(|byte| matches!(byte, b' ' | b'\t' | b'\n'));
        for number in &mut slide {
            *number = self.number()?;
            self.skip(|byte| matches!(byte, b' ' | b'\t' | b',' | b';'));
        }
        // Without the space it may be a spreadsheet's error, such as #N/A.
        if self.0.starts_with(b"# ") {
            self.skip(|byte| byte != b'\n' && byte.is_ascii());
        }
        self.take(b'\n')?;
        (before - self.0.len() <= Self::LONGEST_LINE).then_some(slide)
    }

    #[inline]
    fn list(&mut self) -> Option<[u8; 4]> {
        let mut slide = [0; 4];
        for (number, mark) in slide.iter_mut().zip(*b"[,,,") {
            self.token(mark)?;
            self.skip_spaces();
            *number = self.number()?;
        }
        self.token(b']')?;
        self.token(b',').map(|()| slide)
    }

    /// A whole run of digits, if it is below 256 and has no leading zero.
    #[inline]
    fn number(&mut self) -> Option<u8> {
        let digit = |byte: u8| u16::from(byte - b'0');
        let (value, rest) = match *self.0 {
            [a @ b'1'..=b'9', b @ b'0'..=b'9', c @ b'0'..=b'9', ref rest @ ..] => {
                (100 * digit(a) + 10 * digit(b) + digit(c), rest)
            }
            [a @ b'1'..=b'9', b @ b'0'..=b'9', ref rest @ ..] => (10 * digit(a) + digit(b), rest),
            [a @ b'0'..=b'9', ref rest @ ..] => (digit(a), rest),
            _ => return None,
        };
        self.0 = rest;
        u8::try_from(value).ok().filter(|_| !rest.first().is_some_and(u8::is_ascii_digit))
    }

    #[inline]
    fn token(&mut self, mark: u8) -> Option<()> {
        self.skip_spaces();
        self.take(mark)
    }

    #[inline]
    fn take(&mut self, mark: u8) -> Option<()> {
        self.0.strip_prefix(&[mark]).map(|rest| self.0 = rest)
    }

    #[inline]
    fn skip_spaces(&mut self) {
        self.skip(|byte| matches!(byte, b' ' | b'\t' | b'\n'));
    }

    #[inline]
    fn skip(&mut self, is_skipped: impl Fn(u8) -> bool) {
        while let [first, rest @ ..] = self.0
            && is_skipped(*first)
        {
            self.0 = rest;
        }
    }
}
