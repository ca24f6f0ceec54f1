//! Replays slides that arrive in parts, and lets Python interrupt.

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use slide_core::{Point, Puzzle, Replayer, Slide};

use crate::callback::call;
use crate::{Lengths, lengths, unpack};

/// So many cells take some milliseconds.
const WORK_BETWEEN_PAUSES: usize = 1 << 20;

#[pyclass(frozen, get_all, module = "slide._core")]
pub struct Replay {
    fault: Option<(usize, String)>,
    obstacle: Option<Point>,
    reaches_goal: bool,
    length: Lengths,
    places: Py<PyBytes>,
}

/// Takes no part after the one with the first illegal slide.
pub fn replay(
    puzzle: &Puzzle,
    parts: &Bound<'_, PyAny>,
    pause: &Bound<'_, PyAny>,
) -> PyResult<Replay> {
    let (py, mut replayer) = (parts.py(), Replayer::new(puzzle));
    let (mut played, mut work, mut fault) = (0, 0, None);
    let (parts, next) = (parts.try_iter()?, py.import("builtins")?.getattr("next")?);
    'parts: while let part = call(&next, (&parts, py.None()))?
        && !part.is_none()
    {
        let part = part.cast_into::<PyBytes>()?;
        let mut slides = unpack(part.as_bytes())?.iter();
        while slides.len() > 0 {
            if work >= WORK_BETWEEN_PAUSES {
                py.check_signals()?;
                call(pause, ())?;
                work = 0;
            }
            let ending = py.detach(|| {
                while work < WORK_BETWEEN_PAUSES
                    && let Some(&slide) = slides.next()
                {
                    work += replayer.play(Slide::from_bytes(slide))?;
                    played += 1;
                }
                Ok(())
            });
            if let Err(cause) = ending {
                fault = Some((played, cause));
                break 'parts;
            }
        }
    }
    let replay = replayer.ending(fault);
    let places: Vec<u8> = replayer.places().flat_map(|(row, col)| [row as u8, col as u8]).collect();
    Ok(Replay {
        obstacle: replay.fault.as_ref().and_then(|(_, fault)| fault.obstacle()),
        places: PyBytes::new(py, &places).unbind(),
        fault: replay.fault.map(|(index, fault)| (index, fault.to_string())),
        reaches_goal: replay.reaches_goal,
        length: lengths(replay.length),
    })
}
