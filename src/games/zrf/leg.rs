//! What one `add` makes: a move, or one leg of a chain. It is a recipe, and costs little until it is applied.

use smallvec::SmallVec;

use super::board::{NOWHERE, SquareId};
use super::cell::{EMPTY, PackedCell};
use super::code::{AddMove, MoveEffect};
use super::position::{Register, ZrfPosition};
use super::rules::ZrfRules;

/// A move, or one part of a move that goes on, as one `add` describes it. It is not yet applied to a position.
#[derive(Clone, Copy, Default)]
pub struct Leg {
    /// The squares of the first piece that moves, which name the leg. A drop comes from nowhere.
    pub first: FromTo,
    /// The squares of the last piece that moves. They differ from the first only after a `cascade`.
    pub last: FromTo,
    /// The piece whose block this is.
    pub piece: u16,
    pub add: AddMove,
    /// A stretch of a list that the legs share.
    pub effects: (u32, u32),
    /// The leg before it in a chain.
    pub parent: Option<u32>,
    pub site: u32,
}

/// The square that a piece leaves and the square that it reaches.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FromTo {
    pub from: SquareId,
    pub to: SquareId,
}

impl FromTo {
    /// The square that the piece reaches, or `here` if none has been set.
    #[inline]
    pub fn to_or(self, here: SquareId) -> SquareId {
        if self.to == NOWHERE { here } else { self.to }
    }
}

/// The default is for a pass, which moves nothing.
impl Default for FromTo {
    fn default() -> Self {
        Self { from: NOWHERE, to: NOWHERE }
    }
}

/// The squares on which a leg took a piece.
pub type Victims = SmallVec<[SquareId; 8]>;

impl Leg {
    pub fn is_pass(&self) -> bool {
        self.first.to == NOWHERE
    }

    /// All pieces are lifted, then all are put down. The effects follow in their order, attributes last.
    pub fn apply(
        &self,
        effects: &[(MoveEffect, SquareId)],
        rules: &ZrfRules,
        side: u16,
        position: &mut ZrfPosition,
    ) -> Victims {
        position.set_square(Register::LastFrom, self.first.from);
        position.set_square(Register::LastTo, self.first.to);
        let mut applier = LegApplier { rules, side, piece: self.piece, position, victims: Victims::new() };
        if self.is_pass() {
            return applier.victims;
        }
        let effects = &effects[self.effects.0 as usize..self.effects.1 as usize];
        let mut last = applier.lift(self.last.from, self.add.is_copy);
        let mut carried = SmallVec::<[(SquareId, PackedCell); 8]>::new();
        for &(effect, to) in effects {
            if let MoveEffect::Carry { from } = effect {
                // Two parts may start on one square, and then the piece goes both ways.
                let is_shared = from == self.last.from && from != NOWHERE;
                carried.push((to, if is_shared { last } else { applier.lift(from, false) }));
            }
        }
        if let Some(piece) = self.add.promotion {
            last = applier.changed(last, piece);
        }
        carried.iter().for_each(|&(to, cell)| applier.put_down(to, cell));
        applier.put_down(self.last.to, last);
        let is_attribute = |it: &&(MoveEffect, SquareId)| matches!(it.0, MoveEffect::SetAttribute(..));
        let others = effects.iter().filter(|it| !is_attribute(it));
        for &(effect, square) in others.chain(effects.iter().filter(is_attribute)) {
            applier.perform(effect, square);
        }
        applier.victims
    }
}

struct LegApplier<'a> {
    rules: &'a ZrfRules,
    side: u16,
    piece: u16,
    position: &'a mut ZrfPosition,
    victims: Victims,
}

impl LegApplier<'_> {
    fn lift(&mut self, from: SquareId, is_copy: bool) -> PackedCell {
        if from == NOWHERE {
            self.position.add_to_reserve(self.rules.cells.kind(self.side, self.piece), -1);
            return self.rules.fresh(self.side, self.piece);
        }
        let cell = self.position.cell(from);
        if !is_copy {
            self.position.put(from, EMPTY);
        }
        cell
    }

    fn put_down(&mut self, to: SquareId, cell: PackedCell) {
        if cell != EMPTY {
            self.replace(to, cell);
        }
    }

    /// Takes whatever is on the square.
    fn replace(&mut self, square: SquareId, cell: PackedCell) {
        let ZrfRules { cells, options, goals, .. } = self.rules;
        let victim = self.position.cell(square);
        self.position.put(square, cell);
        let Some(owner) = cells.owner(victim) else { return };
        self.victims.push(square);
        if options.recycle_captures {
            self.position.add_to_reserve(cells.kind_of(victim), 1);
        }
        if let Some(index) = goals.watched.iter().position(|&it| it == (owner, cells.piece(victim))) {
            self.position.set_register(Register::Taken, self.position.register(Register::Taken) | 1 << index);
        }
    }

    /// A piece of a new type starts with that type's attributes.
    fn changed(&self, cell: PackedCell, piece: u16) -> PackedCell {
        let owner = self.rules.cells.owner(cell).filter(|_| self.rules.cells.piece(cell) != piece);
        owner.map_or(cell, |owner| self.rules.fresh(owner, piece))
    }

    fn perform(&mut self, effect: MoveEffect, square: SquareId) {
        let rules = self.rules;
        let cell = self.position.cell(square);
        let changed = match (effect, rules.cells.owner(cell)) {
            (MoveEffect::Create { owner, piece }, _) => {
                let created = rules.fresh(owner.unwrap_or(self.side), piece.unwrap_or(self.piece));
                return self.replace(square, created);
            }
            (MoveEffect::Carry { .. }, _) | (_, None) => return,
            (MoveEffect::Capture, _) => return self.replace(square, EMPTY),
            (MoveEffect::Flip, Some(owner)) => rules.cells.with_owner(cell, rules.next_player(owner)),
            (MoveEffect::ChangeOwner, _) => rules.cells.with_owner(cell, self.side),
            (MoveEffect::ChangeType(piece), _) => self.changed(cell, piece),
            (MoveEffect::SetAttribute(attribute, value), _) => {
                let bit = rules.attribute_bits[usize::from(attribute)];
                if value { cell | bit } else { cell & !bit }
            }
        };
        self.position.put(square, changed);
    }
}
