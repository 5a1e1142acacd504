//! The rooms of a level, and how many of the links between them the crates have broken.
//!
//! A room is a run of two or more overlapping 2 x 2 blocks of floor. Two rooms are linked if one can walk between
//! them through no third. The link holds while every free piece of each still reaches the other.

use smallvec::SmallVec;

use crate::hash::scrambled;
use crate::sokoban::Direction::{East, North, South, West};
use crate::sokoban::engine::board::{Board, CellSet};

/// A bit for each link.
type Links = u128;
const CACHE_SLOTS: usize = 1 << 13;

/// The rooms of a level, which count the links between them that a layout of crates breaks.
pub struct Rooms<const N: usize> {
    rooms: Vec<Room<N>>,
    /// By cell, the rooms whose links a crate on it bears on.
    affected: Vec<SmallVec<[u16; 4]>>,
    stride: usize,
    /// By room, for the current position: the hash of the crates that bear on it, and the links that they break.
    current: Vec<(u64, Links)>,
    cache: Vec<(u64, Links)>,
}

struct Room<const N: usize> {
    cells: CellSet<N>,
    /// The room's cells together with its corridors.
    extent: CellSet<N>,
    /// Each link, with the cells of the extent that lie next to the other room.
    doors: Vec<(Links, CellSet<N>)>,
}

impl<const N: usize> Rooms<N> {
    pub fn new(board: &Board<N>) -> Self {
        let stride = board.grid.stride;
        let floor = board.floor;
        let pairs = floor & board.shift(&floor, West);
        let blocks = pairs & board.shift(&pairs, North);
        let mut blocks = blocks & board.around(&blocks);
        let mut covers = Vec::new();
        while let Some(corner) = blocks.first() {
            let run = CellSet::only(corner).flood(&blocks, stride);
            blocks -= run;
            let wide = run | board.shift(&run, East);
            covers.push(wide | board.shift(&wide, South));
        }
        let mut covered = CellSet::EMPTY;
        let mut shared = CellSet::EMPTY;
        for &cover in &covers {
            shared |= covered & cover;
            covered |= cover;
        }
        let corridors = (floor - covered) | shared;
        let room = |cover: CellSet<N>| {
            let cells = cover - shared;
            Room { cells, extent: cells.flood(&(cells | corridors), stride), doors: Vec::new() }
        };
        let mut rooms: Vec<Room<N>> = covers.into_iter().map(room).collect();
        let mut links = (0..Links::BITS).map(|bit| 1 << bit);
        for (one, other) in (0..rooms.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let door = |from: usize, to: usize| rooms[from].extent & board.around(&rooms[to].cells);
            let (there, back) = (door(one, other), door(other, one));
            if !there.is_empty()
                && let Some(link) = links.next()
            {
                rooms[one].doors.push((link, there));
                rooms[other].doors.push((link, back));
            }
        }
        rooms.retain(|room| !room.doors.is_empty());
        let mut affected = vec![SmallVec::new(); board.grid.is_floor.len()];
        for (index, room) in rooms.iter().enumerate() {
            room.extent.cells().for_each(|cell| affected[cell].push(index as u16));
        }
        let cache = vec![(0, 0); if rooms.is_empty() { 0 } else { CACHE_SLOTS }];
        Self { current: vec![(0, 0); rooms.len()], rooms, affected, stride, cache }
    }

    /// Whether one cell is in a room, and the other neither in that nor in its corridors.
    pub fn are_apart(&self, one: usize, other: usize) -> bool {
        let leaves =
            |room: &Room<N>, from: usize, to: usize| room.cells.contains(from) && !room.extent.contains(to);
        self.rooms.iter().any(|room| leaves(room, one, other) || leaves(room, other, one))
    }

    /// The broken links among these crates, which become the base for [`Self::broken_with`].
    pub fn start_from(&mut self, crates: &CellSet<N>) -> u32 {
        self.current.iter_mut().enumerate().for_each(|(room, current)| current.0 = scrambled(!(room as u64)));
        for cell in crates.cells() {
            self.affected[cell]
                .iter()
                .for_each(|&room| self.current[room as usize].0 ^= scrambled(cell as u64));
        }
        for room in 0..self.rooms.len() {
            self.current[room].1 = self.look_up(room, self.current[room].0, crates);
        }
        self.current.iter().fold(0, |all, room| all | room.1).count_ones()
    }

    /// `crates` are those of the base, and one more on `cell`.
    #[inline]
    pub fn broken_with(&mut self, crates: &CellSet<N>, cell: usize) -> u32 {
        let mut broken = 0;
        for room in 0..self.rooms.len() {
            let (hash, links) = self.current[room];
            broken |= match self.affected[cell].contains(&(room as u16)) {
                true => self.look_up(room, hash ^ scrambled(cell as u64), crates),
                false => links,
            };
        }
        broken.count_ones()
    }

    #[inline]
    fn look_up(&mut self, room: usize, hash: u64, crates: &CellSet<N>) -> Links {
        let entry = &mut self.cache[hash as usize % CACHE_SLOTS];
        if entry.0 != hash {
            *entry = (hash, self.rooms[room].broken(crates, self.stride));
        }
        entry.1
    }
}

impl<const N: usize> Room<N> {
    fn broken(&self, crates: &CellSet<N>, stride: usize) -> Links {
        let free = self.extent - *crates;
        let mut rest = self.cells - *crates;
        let unreached = |piece: &CellSet<N>| {
            self.doors.iter().filter(|door| !door.1.meets(piece)).fold(0, |all, door| all | door.0)
        };
        let mut broken = if rest.is_empty() { unreached(&rest) } else { 0 };
        while let Some(cell) = rest.first() {
            let piece = CellSet::only(cell).flood(&free, stride);
            broken |= unreached(&piece);
            rest -= piece;
        }
        broken
    }
}
