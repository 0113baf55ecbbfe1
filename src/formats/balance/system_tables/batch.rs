//! Rows of replicas and sizes, held back so that their segments are numbered together.

use super::Stock;
use crate::balance::catalog::Key;

const ROWS: usize = 2048;

pub enum Told {
    OnServer(u32),
    /// With the replication factor, if the row has a column for it.
    Size {
        bytes: Option<f64>,
        factor: Option<Option<u8>>,
    },
}

#[derive(Default)]
pub struct Batch {
    keys: Vec<Key>,
    told: Vec<Told>,
}

impl Batch {
    pub fn add(&mut self, key: Key, told: Told, stock: &mut Stock) {
        self.keys.push(key);
        self.told.push(told);
        if self.keys.len() == ROWS {
            self.settle(stock);
        }
    }

    pub fn settle(&mut self, stock: &mut Stock) {
        for (segment, told) in stock.catalog.numbers(&self.keys).into_iter().zip(self.told.drain(..)) {
            match told {
                Told::OnServer(server) => stock.listing.replicas.push((server, segment)),
                Told::Size { bytes, factor } => {
                    if let Some(wanted) = factor {
                        stock.catalog.has_lowered_factor |= wanted < stock.catalog.detail(segment).wanted;
                        let detail = stock.catalog.detail_mut(segment);
                        // Only a published segment has a size.
                        (detail.wanted, detail.is_realtime) = (wanted, wanted.is_none() && bytes == Some(0.0));
                    }
                    stock.catalog.set_bytes(segment, bytes);
                    stock.listing.segments.push(segment);
                }
            }
        }
        self.keys.clear();
    }
}
