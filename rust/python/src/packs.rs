//! The binding of making packs.

use pyo3::prelude::*;
use slide_core::{Ending, Preset};

use crate::options::{Keywords, budgeted, metric_named};
use crate::outcome::OrStop;

/// Its rows, length, positions and shortest solutions, and whether it is the first of its family.
type Level = (Vec<String>, usize, usize, u128, bool);

#[pyclass(frozen, module = "slide._core")]
pub struct PackMaker(slide_core::PackMaker);

#[pymethods]
impl PackMaker {
    #[staticmethod]
    fn klotski(metric: &str, seed: u64) -> PyResult<Self> {
        Ok(Self(slide_core::PackMaker::new(Preset::Klotski, metric_named(metric)?, seed)))
    }

    #[staticmethod]
    fn rush_hour(metric: &str, seed: u64, walls: usize) -> PyResult<Self> {
        let preset = Preset::RushHour { walls };
        Ok(Self(slide_core::PackMaker::new(preset, metric_named(metric)?, seed)))
    }

    #[pyo3(signature = (lengths, **options))]
    fn make(
        &self,
        py: Python<'_>,
        lengths: Vec<usize>,
        options: Option<&Keywords>,
    ) -> PyResult<OrStop<Option<usize>>> {
        budgeted(py, options, |budget| match self.0.make(&lengths, budget) {
            Ok(Ending::Done) => OrStop::Done(None),
            Ok(Ending::GaveUp(length)) => OrStop::Done(Some(length)),
            Err(stop) => OrStop::stop(Some(stop), budget.progress()),
        })
    }

    fn take(&self) -> Vec<Level> {
        let fields = |(it, is_first): (slide_core::Level, bool)| {
            (it.rows(), it.length, it.positions, it.shortest_solutions, is_first)
        };
        self.0.take().into_iter().map(fields).collect()
    }
}
