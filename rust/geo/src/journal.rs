//! Accepted fixes in compact batches, for the other nodes of a cluster.

use std::collections::VecDeque;

use crate::fix::{Activity, Fix, Reading};

/// The first byte of a batch. It changes with the layout of a record.
const VERSION: u8 = 1;
/// Under the megabyte that NATS allows a message by default.
const MAX_BATCH_BYTES: usize = 900_000;
/// Half a million fixes or so. If nobody drains them, the oldest go.
const MAX_BATCHES: usize = 32;
/// A record, less its device's id.
const RECORD_BYTES: usize = 35;
/// Steps of about a centimetre, at which a longitude fits an `i32`.
const STEPS_PER_DEGREE: f64 = 1e7;

#[derive(Default)]
pub struct Journal(VecDeque<Vec<u8>>);

pub struct Record<'batch> {
    pub device: &'batch str,
    /// When the first node took it, by that node's clock.
    pub received: f64,
    pub reading: Reading,
}

impl Journal {
    pub fn write(&mut self, device: &str, fix: &Fix, received: f64) {
        let Ok(device_bytes) = u16::try_from(device.len()) else { return };
        let batch = self.with_room_for(RECORD_BYTES + device.len());
        batch.extend(device_bytes.to_le_bytes());
        batch.extend(device.as_bytes());
        batch.extend(received.to_le_bytes());
        batch.extend(fix.time.to_le_bytes());
        for degrees in [fix.at.lat(), fix.at.lon()] {
            batch.extend(((degrees * STEPS_PER_DEGREE).round() as i32).to_le_bytes());
        }
        batch.extend(fix.accuracy_m.to_le_bytes());
        batch.extend(fix.speed_mps.unwrap_or(f32::NAN).to_le_bytes());
        batch.push(fix.activity.map_or(u8::MAX, |activity| activity as u8));
    }

    pub fn drain(&mut self) -> Vec<Vec<u8>> {
        self.0.drain(..).collect()
    }

    fn with_room_for(&mut self, bytes: usize) -> &mut Vec<u8> {
        if self.0.back().is_none_or(|batch| batch.len() + bytes > MAX_BATCH_BYTES) {
            if self.0.len() == MAX_BATCHES {
                self.0.pop_front();
            }
            self.0.push_back(vec![VERSION]);
        }
        self.0.back_mut().expect("there is a batch by now")
    }
}

/// None where the batch is damaged, or of another version.
pub fn read(batch: &[u8]) -> Option<Vec<Record<'_>>> {
    let (mut rest, mut records) = (batch.strip_prefix(&[VERSION])?, Vec::new());
    while !rest.is_empty() {
        records.push(record(&mut rest)?);
    }
    Some(records)
}

fn record<'batch>(rest: &mut &'batch [u8]) -> Option<Record<'batch>> {
    let device_bytes = u16::from_le_bytes(take(rest)?);
    let device = str::from_utf8(rest.split_off(..usize::from(device_bytes))?).ok()?;
    let received = f64::from_le_bytes(take(rest)?);
    let reading = Reading {
        time: Some(f64::from_le_bytes(take(rest)?)),
        lat: Some(f64::from(i32::from_le_bytes(take(rest)?)) / STEPS_PER_DEGREE),
        lon: Some(f64::from(i32::from_le_bytes(take(rest)?)) / STEPS_PER_DEGREE),
        accuracy_m: Some(f32::from_le_bytes(take(rest)?).into()),
        speed_mps: Some(f32::from_le_bytes(take(rest)?).into()),
        activity: Activity::ALL.get(usize::from(*rest.split_off_first()?)).copied(),
    };
    Some(Record { device, received, reading })
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}
