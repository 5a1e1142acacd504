//! From the conditions of a move block to tests that branch.

use super::code::{Geometry, Instruction, Label, SquareTest, ThreatTest};
use super::compile::BlockCompiler;
use super::node::{SExpr, ZrfResult};
use crate::logic::with_stack;

impl BlockCompiler<'_> {
    /// Code that goes on at `yes` or at `no`.
    pub fn condition(&mut self, node: &SExpr, yes: Label, no: Label) -> ZrfResult<Label> {
        let keyword = node.head();
        let negated = keyword.strip_prefix("not-").filter(|_| self.names.attributes.get(keyword).is_none());
        with_stack(|| match negated {
            Some(keyword) => self.positive(keyword, node, no, yes),
            None => self.positive(keyword, node, yes, no),
        })
    }

    fn positive(&mut self, keyword: &str, node: &SExpr, yes: Label, no: Label) -> ZrfResult<Label> {
        let (test, geometry) = (Instruction::Test, Instruction::Geometry);
        let (action, place) = match (keyword, node.arguments()) {
            ("true", []) => return Ok(yes),
            ("false", []) => return Ok(no),
            ("", [inner]) => return self.condition(inner, yes, no),
            ("not", [inner]) => return self.condition(inner, no, yes),
            ("and", all) => return all.iter().try_rfold(yes, |yes, it| self.condition(it, yes, no)),
            ("or", any) => return any.iter().try_rfold(no, |no, it| self.condition(it, yes, no)),
            ("flag?" | "position-flag?", [name, place @ ..]) => {
                let (flag, place) = self.flag(keyword == "flag?", name, place)?;
                return self.emit(test(SquareTest::Flag(flag)), place, yes, no);
            }
            ("goal-position?", place) => {
                let place = self.place(place)?;
                let mut goals = self.goal_places.iter();
                return goals.try_fold(no, |no, &goal| self.emit(geometry(goal), place, yes, no));
            }
            ("empty?", place) => (test(SquareTest::Empty), place),
            ("friend?", place) => (test(SquareTest::Friend), place),
            ("enemy?", place) => (test(SquareTest::Enemy), place),
            ("neutral?", place) => (test(SquareTest::Neutral), place),
            ("last-from?", place) => (test(SquareTest::LastFrom), place),
            ("last-to?", place) => (test(SquareTest::LastTo), place),
            ("adjacent-to-enemy?", place) => (test(SquareTest::AdjacentToEnemy), place),
            ("piece?", [piece, place @ ..]) => {
                (test(SquareTest::Piece(self.names.pieces.known(piece)?)), place)
            }
            ("attacked?" | "defended?", arguments) => {
                let (move_type, place) = match arguments {
                    [name, place @ ..] if self.place(&arguments[..1]).is_err() => {
                        (Some(self.names.move_types.known(name)?), place)
                    }
                    _ => (None, arguments),
                };
                let is_defence = keyword == "defended?";
                (test(SquareTest::Threat(ThreatTest { is_defence, move_type })), place)
            }
            ("on-board?", place) => (geometry(Geometry::OnBoard), place),
            ("marked?", place) => (geometry(Geometry::IsMarked), place),
            ("in-zone?", [zone, place @ ..]) => {
                (geometry(Geometry::InZone(self.board.zone_names.known(zone)?)), place)
            }
            ("position?", [square, place @ ..]) => {
                (geometry(Geometry::Is(self.board.squares.known(square)?)), place)
            }
            (name, place) => match self.names.attributes.get(name) {
                Some(attribute) => (test(SquareTest::Attribute(attribute)), place),
                None => return Err(node.unexpected("a condition, an attribute or a macro")),
            },
        };
        self.emit(action, self.place(place)?, yes, no)
    }
}
