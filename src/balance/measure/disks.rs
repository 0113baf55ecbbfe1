//! Whether a tier's disks are evenly used. Cost knows nothing of bytes.

use crate::balance::tier::{Server, Tier};
use crate::format::{self, Unit};

/// The share of a disk from which a server has no margin.
pub const NEARLY_FULL: f64 = 0.9;
/// Disks are uneven when this share of a disk lies between the fullest and the emptiest,
const WIDE_GAP: f64 = 0.15;
/// or when the gap is this share of the mean
const WIDE_RELATIVE_GAP: f64 = 0.5;
/// and not lost on disks that are all but empty.
const NARROWEST_GAP: f64 = 0.02;

/// The extremes of disk use: shares of the disk where every capacity is known, else bytes.
#[derive(Clone, Copy, Debug)]
pub struct Disks {
    pub unit: Unit,
    pub fullest: usize,
    pub emptiest: usize,
    pub most: f64,
    pub least: f64,
    pub mean: f64,
    pub is_uneven: bool,
}

impl Disks {
    /// `None` unless every server's use is known.
    pub(in crate::balance) fn of(tier: &Tier) -> Option<Disks> {
        let all = |read: fn(&Server) -> Option<f64>| tier.servers.iter().map(read).collect::<Option<Vec<f64>>>();
        let shares = all(Server::fullness).map(|shares| (Unit::Share, shares));
        let (unit, uses) = shares.or_else(|| Some((Unit::Bytes, all(|server| server.used)?)))?;
        let order = |left: &usize, right: &usize| uses[*left].total_cmp(&uses[*right]);
        let (fullest, emptiest) = ((0..uses.len()).rev().max_by(order)?, (0..uses.len()).min_by(order)?);
        let (most, least, mean) = (uses[fullest], uses[emptiest], uses.iter().sum::<f64>() / uses.len() as f64);
        let (gap, is_share) = (most - least, unit == Unit::Share);
        let is_wide = (is_share && gap >= WIDE_GAP) || (gap > WIDE_RELATIVE_GAP * mean && gap >= NARROWEST_GAP);
        // A gap of one or two segments is as even as segments allow.
        let gap_bytes = gap * tier.servers[fullest].capacity.filter(|_| is_share).unwrap_or(1.0);
        let is_uneven = is_wide && gap_bytes > 2.0 * tier.bytes_of(None);
        Some(Disks { unit, fullest, emptiest, most, least, mean, is_uneven })
    }

    /// `38% to 90%`, or one figure if they read the same.
    pub fn range(&self) -> String {
        let (least, most) = (self.unit.format(self.least), self.unit.format(self.most));
        if least == most { most } else { format!("{least} to {most}") }
    }

    pub fn describe(disks: Option<Disks>) -> String {
        disks.map_or(format::UNKNOWN.to_owned(), |disks| disks.range())
    }
}
