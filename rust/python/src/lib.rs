//! The geo core for Python. This layer converts types and errors; `closeup/_geo.pyi` documents it.

use pyo3::prelude::*;

/// It asks the kernel for huge pages. Among a million devices, finding the page takes as long as reading from it.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule(name = "_geo")]
mod geo {
    use closeup_geo::{self as core, Activity, BadBatch, Counts, LatLon, Reading};
    use pyo3::buffer::PyBuffer;
    use pyo3::exceptions::{PyIndexError, PyValueError};
    use pyo3::prelude::*;

    /// Some 100 fixes, or 0.05 ms. For less, getting the interpreter back can cost far more than the work.
    const DETACH_FROM_BYTES: usize = 8192;

    fn refuse(problem: impl ToString) -> PyErr {
        PyValueError::new_err(problem.to_string())
    }

    fn no_such_row() -> PyErr {
        PyIndexError::new_err("There is no point with this row.")
    }

    fn at(lat: f64, lon: f64) -> PyResult<LatLon> {
        LatLon::new(lat, lon).map_err(refuse)
    }

    fn length(metres: f64) -> PyResult<f64> {
        let valid = metres.is_finite() && metres >= 0.0;
        if valid { Ok(metres) } else { Err(refuse("An extent or a radius must be a number of metres from 0 up.")) }
    }

    fn degrees(at: LatLon) -> (f64, f64) {
        (at.lat(), at.lon())
    }

    fn ingest(
        py: Python<'_>,
        body: &[u8],
        work: impl FnOnce() -> Result<Counts, BadBatch> + Send,
    ) -> PyResult<(usize, usize)> {
        let counts = if body.len() < DETACH_FROM_BYTES { work() } else { py.detach(work) }.map_err(refuse)?;
        Ok((counts.accepted, counts.dropped))
    }

    #[pyfunction]
    fn distance_m(lat1: f64, lon1: f64, lat2: f64, lon2: f64) -> PyResult<f64> {
        Ok(at(lat1, lon1)?.distance_m(at(lat2, lon2)?))
    }

    #[pyfunction]
    fn moved(lat: f64, lon: f64, distance_m: f64, bearing_rad: f64) -> PyResult<(f64, f64)> {
        at(lat, lon)?.moved(distance_m, bearing_rad).map(degrees).map_err(refuse)
    }

    #[pyfunction]
    fn snap(lat: f64, lon: f64, cell_m: f64) -> PyResult<(f64, f64)> {
        core::snap(at(lat, lon)?, cell_m).map(degrees).map_err(refuse)
    }

    #[pyclass(frozen, module = "closeup._geo")]
    struct Points(core::Points);

    #[pymethods]
    impl Points {
        #[new]
        fn new(py: Python<'_>, lats: PyBuffer<f64>, lons: PyBuffer<f64>) -> PyResult<Self> {
            let degrees = lats.to_vec(py)?.into_iter().zip(lons.to_vec(py)?);
            py.detach(|| degrees.map(|(lat, lon)| at(lat, lon)).collect::<PyResult<_>>().map(Self))
        }

        fn nearest(&self, rows: Vec<usize>, lat: f64, lon: f64, limit: usize) -> PyResult<Vec<usize>> {
            self.0.nearest(&rows, at(lat, lon)?, limit).ok_or_else(no_such_row)
        }

        fn distance_m(&self, row: usize, lat: f64, lon: f64) -> PyResult<f64> {
            self.0.distance_m(row, at(lat, lon)?).ok_or_else(no_such_row)
        }
    }

    #[pyclass(frozen, get_all, module = "closeup._geo")]
    struct Position {
        lat: f64,
        lon: f64,
        accuracy: f64,
        time: f64,
        activity: &'static str,
        sure: bool,
        available: bool,
        dwell_s: f64,
        jumped_at: Option<f64>,
    }

    impl From<core::Estimate> for Position {
        fn from(estimate: core::Estimate) -> Self {
            let (lat, lon) = degrees(estimate.at());
            Self {
                lat,
                lon,
                accuracy: (f64::from(estimate.accuracy_m) * 10.0).round() / 10.0,
                time: estimate.time,
                activity: estimate.activity.name(),
                sure: estimate.is_sure(),
                available: estimate.is_available(),
                dwell_s: estimate.dwell_s.into(),
                jumped_at: estimate.jumped_at.map(|at| at.get().into()),
            }
        }
    }

    #[pyclass(frozen, module = "closeup._geo")]
    struct Sighting(core::Sighting);

    #[pymethods]
    impl Sighting {
        #[getter]
        fn device(&self) -> &str {
            self.0.device.as_str()
        }

        #[getter]
        fn lat(&self) -> f64 {
            self.0.estimate.at().lat()
        }

        #[getter]
        fn lon(&self) -> f64 {
            self.0.estimate.at().lon()
        }

        #[getter]
        fn distance_m(&self) -> f64 {
            self.0.distance_m
        }

        #[getter]
        fn chance(&self) -> f64 {
            self.0.chance
        }

        #[getter]
        fn dwell_s(&self) -> f32 {
            self.0.estimate.dwell_s
        }
    }

    /// Python's objects cost half as much to make as the search does, so each is made when its turn comes.
    #[pyclass(module = "closeup._geo")]
    struct Sightings(std::vec::IntoIter<core::Sighting>);

    #[pymethods]
    impl Sightings {
        fn __len__(&self) -> usize {
            self.0.len()
        }

        fn devices(&self) -> Vec<&str> {
            self.0.as_slice().iter().map(|seen| seen.device.as_str()).collect()
        }

        fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
            this
        }

        fn __next__(&mut self) -> Option<Sighting> {
            self.0.next().map(Sighting)
        }
    }

    #[pyclass(frozen, module = "closeup._geo")]
    struct Presence(core::Presence);

    #[pymethods]
    impl Presence {
        #[new]
        fn new() -> Self {
            Self(core::Presence::default())
        }

        fn report(&self, py: Python<'_>, device: &str, body: &[u8], now: f64) -> PyResult<(usize, usize)> {
            ingest(py, body, || self.0.report(device, body, now))
        }

        fn report_fleet(&self, py: Python<'_>, prefix: &str, body: &[u8], now: f64) -> PyResult<(usize, usize)> {
            ingest(py, body, || self.0.report_fleet(prefix, body, now))
        }

        #[pyo3(signature = (device, lat, lon, now, *, time=None, accuracy=None, speed=None, activity=None))]
        #[expect(clippy::too_many_arguments, reason = "Python passes the optional ones by keyword")]
        fn add(
            &self,
            device: &str,
            lat: f64,
            lon: f64,
            now: f64,
            time: Option<f64>,
            accuracy: Option<f64>,
            speed: Option<f64>,
            activity: Option<&str>,
        ) -> bool {
            let activity = match activity.map(Activity::named) {
                Some(None) => return false,
                known => known.flatten(),
            };
            let reading =
                Reading { lat: Some(lat), lon: Some(lon), time, accuracy_m: accuracy, speed_mps: speed, activity };
            reading.checked(now).is_some_and(|fix| self.0.add(device, &fix, now))
        }

        fn journal(&self) {
            self.0.journal();
        }

        fn drain(&self) -> Vec<Vec<u8>> {
            self.0.drain()
        }

        fn absorb(&self, py: Python<'_>, batch: &[u8], now: f64) -> PyResult<(usize, usize)> {
            ingest(py, batch, || self.0.absorb(batch, now))
        }

        fn position(&self, device: &str, now: f64) -> Option<Position> {
            self.0.position(device, now).map(Position::from)
        }

        fn near(
            &self,
            lat: f64,
            lon: f64,
            extent_m: f64,
            radius_m: f64,
            now: f64,
            limit: usize,
        ) -> PyResult<Sightings> {
            let found = self.0.near(at(lat, lon)?, length(extent_m)?, length(radius_m)?, now, limit);
            Ok(Sightings(found.into_iter()))
        }

        fn sighting(&self, device: &str, lat: f64, lon: f64, extent_m: f64, now: f64) -> PyResult<Option<Sighting>> {
            Ok(self.0.sighting(device, at(lat, lon)?, length(extent_m)?, now).map(Sighting))
        }

        fn frequented(&self, lat: f64, lon: f64, now: f64) -> PyResult<bool> {
            Ok(self.0.frequented(at(lat, lon)?, now))
        }

        fn rest(&self, device: &str, until: f64) {
            self.0.rest(device, until);
        }

        fn forget(&self, device: &str, at: f64) {
            self.0.forget(device, at);
        }

        fn sweep(&self, now: f64) {
            self.0.sweep(now);
        }

        fn __len__(&self) -> usize {
            self.0.len()
        }
    }
}
