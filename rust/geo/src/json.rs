//! Reads one fix or an array of fixes. Only broken JSON fails a batch; a bad fix is just left out.

use std::fmt;

use chrono::DateTime;
use jiter::{Jiter, JiterError, Peek};

use crate::fix::{Activity, Fix, Reading};

pub const MAX_BATCH: usize = 10_000;
const MAX_DEVICE_CHARS: usize = 128;

#[derive(Debug, PartialEq, Eq)]
pub enum BadBatch {
    NotJson(String),
    NotFixes,
    TooLong,
    NotJournal,
}

impl fmt::Display for BadBatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotJson(fault) => write!(formatter, "The body is not valid JSON ({fault}); send a fix or an array."),
            Self::NotFixes => write!(formatter, "The body must be a fix, with lat and lon, or an array of fixes."),
            Self::NotJournal => write!(formatter, "A batch from another node is damaged; run one version on all."),
            Self::TooLong => write!(formatter, "A request takes at most {MAX_BATCH} fixes; send smaller batches."),
        }
    }
}

impl std::error::Error for BadBatch {}

/// Hands each good fix to `take`, with its "device" if that is a valid id, and counts all fixes, good or bad.
pub fn read(body: &[u8], now: f64, mut take: impl FnMut(Fix, Option<&str>)) -> Result<usize, BadBatch> {
    // Python writes NaN unless told not to, and one such value must not sink the rest.
    let mut reader = Reader { json: Jiter::new(body).with_allow_inf_nan(), device: String::new(), spoilt: false };
    reader.batch(now, &mut take).unwrap_or_else(|fault| Err(BadBatch::NotJson(fault.description(&reader.json))))
}

struct Reader<'body> {
    json: Jiter<'body>,
    /// The current fix's "device", in a buffer that the whole batch shares.
    device: String,
    /// Whether the current fix has a value of the wrong kind.
    spoilt: bool,
}

type Parsed<T> = Result<T, JiterError>;

impl Reader<'_> {
    fn batch(&mut self, now: f64, take: &mut impl FnMut(Fix, Option<&str>)) -> Parsed<Result<usize, BadBatch>> {
        let first = self.json.peek()?;
        let mut next = if first == Peek::Array { self.json.known_array()? } else { Some(first) };
        let mut count = 0;
        while let Some(kind) = next {
            count += 1;
            if count > MAX_BATCH {
                return Ok(Err(BadBatch::TooLong));
            }
            if kind != Peek::Object {
                self.json.known_skip(kind)?;
            } else if let Some(fix) = self.reading()?.and_then(|reading| reading.checked(now)) {
                take(fix, Some(self.device.as_str()).filter(|id| is_device_id(id)));
            }
            next = if first == Peek::Array { self.json.array_step()? } else { None };
        }
        self.json.finish()?;
        Ok(if first == Peek::Array || first == Peek::Object { Ok(count) } else { Err(BadBatch::NotFixes) })
    }

    fn reading(&mut self) -> Parsed<Option<Reading>> {
        let mut reading = Reading::default();
        self.device.clear();
        self.spoilt = false;
        let mut next = self.json.next_object_bytes()?;
        while let Some(key) = next {
            match key {
                b"lat" => reading.lat = self.number()?,
                b"lon" => reading.lon = self.number()?,
                b"accuracy" => reading.accuracy_m = self.number()?,
                b"speed" => reading.speed_mps = self.number()?,
                b"time" => reading.time = self.time()?,
                b"activity" => reading.activity = self.word(Activity::named)?,
                b"device" => self.device_id()?,
                _ => self.json.next_skip()?,
            }
            next = self.json.next_key_bytes()?;
        }
        Ok((!self.spoilt).then_some(reading))
    }

    fn number(&mut self) -> Parsed<Option<f64>> {
        match self.json.peek()? {
            kind if kind.is_num() => self.json.known_float(kind).map(Some),
            kind => self.missing(kind),
        }
    }

    fn time(&mut self) -> Parsed<Option<f64>> {
        if self.json.peek()? == Peek::String { self.word(epoch_seconds) } else { self.number() }
    }

    fn word<T>(&mut self, meaning: impl FnOnce(&str) -> Option<T>) -> Parsed<Option<T>> {
        match self.json.peek()? {
            Peek::String => {
                let value = meaning(self.json.known_str()?);
                self.spoilt |= value.is_none();
                Ok(value)
            }
            kind => self.missing(kind),
        }
    }

    fn device_id(&mut self) -> Parsed<()> {
        self.device.clear();
        match self.json.peek()? {
            Peek::String => self.json.known_str().map(|id| self.device.push_str(id)),
            // A database's row number names the same user as its digits in a header do.
            kind if kind.is_num() => {
                let digits = self.json.next_number_bytes()?;
                if digits.iter().all(u8::is_ascii_digit) {
                    self.device.extend(digits.iter().copied().map(char::from));
                }
                Ok(())
            }
            kind => self.json.known_skip(kind),
        }
    }

    /// Passes over a value that is not of the kind expected. Null says "unknown"; anything else spoils the fix.
    fn missing<T>(&mut self, kind: Peek) -> Parsed<Option<T>> {
        self.spoilt |= kind != Peek::Null;
        self.json.known_skip(kind).map(|()| None)
    }
}

fn epoch_seconds(rfc3339: &str) -> Option<f64> {
    Some(DateTime::parse_from_rfc3339(rfc3339).ok()?.timestamp_millis() as f64 / 1000.0)
}

fn is_device_id(id: &str) -> bool {
    !id.is_empty() && id.chars().enumerate().all(|(index, char)| index < MAX_DEVICE_CHARS && !char.is_control())
}
