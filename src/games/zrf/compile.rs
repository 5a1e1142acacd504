//! From move blocks to code that runs from any square.
//!
//! Everything is compiled from its end backwards, so that each operation knows where to go on.

use super::board::{SquareId, ZrfBoard};
use super::code::{
    AddMove, Continuation, END, Geometry, Instruction, Label, MoveCode, MoveEffect, Op, OpSource, SquareRef,
};
use super::names::{NameTable, ZrfNames};
use super::node::{SExpr, SourceLine, ZrfResult};
use super::program::Block;
use crate::logic::with_stack;
use crate::watch;

/// Compiles the move blocks of a Zillions game to operations that run from any square.
pub struct BlockCompiler<'a> {
    pub code: MoveCode,
    pub board: &'a ZrfBoard,
    pub names: &'a mut ZrfNames,
    /// The zones and squares that an `absolute-config` names.
    pub goal_places: &'a [Geometry],
    pub site: OpSource,
}

const MOST_OPS: usize = 3_000_000;

impl<'a> BlockCompiler<'a> {
    pub fn new(board: &'a ZrfBoard, names: &'a mut ZrfNames, goal_places: &'a [Geometry]) -> Self {
        Self { code: MoveCode::default(), board, names, goal_places, site: OpSource::default() }
    }

    /// Reads `(moves ...)` or `(drops ...)`.
    pub fn blocks(&mut self, form: &SExpr) -> ZrfResult<Vec<Block>> {
        let mut move_type = self.names.move_types.add("", form.at)?;
        let mut blocks = Vec::new();
        for block in form.arguments() {
            if let ("move-type", [name]) = block.call() {
                move_type = self.names.move_types.declare(name)?;
                continue;
            }
            self.site = OpSource { at: block.at, within: (0, block.at) };
            let statements = block.list()?;
            let first = self.code.ops.len();
            let restriction = statements.first().filter(|_| form.head() == "drops");
            let start = match restriction.and_then(|name| self.area(name)) {
                Some(area) => {
                    let body = self.statements(&statements[1..], END)?;
                    self.emit(Instruction::Geometry(area), SquareRef::Here, body, END)?
                }
                None => self.statements(statements, END)?,
            };
            let reads_mark = |op: &Op| {
                op.place == SquareRef::Mark || matches!(op.action, Instruction::Geometry(Geometry::IsMarked))
            };
            let reads_mark = self.code.ops[first..].iter().any(reads_mark);
            blocks.push(Block { start, move_type, reads_mark });
        }
        blocks.retain(|block| block.start != END);
        Ok(blocks)
    }

    /// A zone, or a square that the drop would otherwise jump to from every other.
    fn area(&self, name: &SExpr) -> Option<Geometry> {
        let is_real = |&square: &SquareId| self.board.real.binary_search(&square).is_ok();
        match self.board.squares.find(name) {
            _ if self.board.directions.find(name).is_some() => None,
            Some(square) => Some(square).filter(is_real).map(Geometry::Is),
            None => self.board.zone_names.find(name).map(Geometry::InZone),
        }
    }

    /// Adds an operation that goes on at `yes` if it succeeds, and else at `no`.
    pub fn emit(&mut self, action: Instruction, place: SquareRef, yes: Label, no: Label) -> ZrfResult<Label> {
        watch::tick();
        if self.code.ops.len() == MOST_OPS {
            return Err(self.site.at.fault("the moves have more than the limit of 3,000,000 instructions"));
        }
        let site = self.code.sites.len() as u32;
        self.code.ops.push(Op { action, place, next: yes, otherwise: no, site });
        self.code.sites.push(self.site);
        Ok(self.code.ops.len() as Label - 1)
    }

    fn statements(&mut self, nodes: &[SExpr], next: Label) -> ZrfResult<Label> {
        with_stack(|| nodes.iter().rev().try_fold(next, |next, node| self.statement(node, next)))
    }

    fn statement(&mut self, node: &SExpr, next: Label) -> ZrfResult<Label> {
        self.site.at = node.at;
        let go = Instruction::Geometry(Geometry::Go);
        let (action, place) = match node.call() {
            ("verify", [condition]) => {
                let fail = self.emit(Instruction::Fail, SquareRef::Here, END, END)?;
                return self.condition(condition, next, fail);
            }
            ("if", [condition, body @ ..]) => {
                let split = body.iter().position(|node| node.is_word("else")).unwrap_or(body.len());
                let otherwise = self.statements(body.get(split + 1..).unwrap_or_default(), next)?;
                let then = self.statements(&body[..split], next)?;
                return self.condition(condition, then, otherwise);
            }
            ("while", [condition, body @ ..]) => return self.repeat(node.at, condition, body, next),
            ("add" | "add-copy" | "add-partial" | "add-copy-partial", _) => return self.add(node, next),
            ("set-flag" | "set-position-flag" | "set-attribute", _) => return self.set(node, next),
            ("back", []) => return self.emit(go, SquareRef::Mark, next, END),
            ("go", [target]) => return self.emit(go, self.destination(target)?, next, END),
            ("mark", place) => (Instruction::Geometry(Geometry::Mark), place),
            ("from", place) => (Instruction::From, place),
            ("to", place) => (Instruction::To, place),
            ("cascade", place @ []) => (Instruction::Cascade, place),
            ("capture", place) => (Instruction::Queue(MoveEffect::Capture), place),
            ("flip", place) => (Instruction::Queue(MoveEffect::Flip), place),
            ("change-owner", place) => (Instruction::Queue(MoveEffect::ChangeOwner), place),
            ("change-type", [piece, place @ ..]) => {
                (Instruction::Queue(MoveEffect::ChangeType(self.names.pieces.known(piece)?)), place)
            }
            ("create", mut place) => {
                let owner = take_name(&mut place, &self.names.players);
                let piece = take_name(&mut place, &self.names.pieces);
                if let (None, [name, ..]) = (piece, place) {
                    self.place(&place[..1])
                        .or_else(|_| self.names.pieces.known(name).map(|_| SquareRef::Here))?;
                }
                (Instruction::Queue(MoveEffect::Create { owner, piece }), place)
            }
            _ => {
                let wanted = "an instruction, a direction, a square or a macro";
                let place = self.place(std::slice::from_ref(node)).map_err(|_| node.unexpected(wanted))?;
                return self.emit(go, place, next, END);
            }
        };
        let off_board = if matches!(action, Instruction::Queue(_)) { next } else { END };
        self.emit(action, self.place(place)?, next, off_board)
    }

    fn repeat(&mut self, at: SourceLine, condition: &SExpr, body: &[SExpr], next: Label) -> ZrfResult<Label> {
        let around = self.site.within;
        self.site.within = (around.0 + 1, at);
        let top = self.emit(Instruction::Geometry(Geometry::OnBoard), SquareRef::Here, END, END)?;
        let body = self.statements(body, top)?;
        let may_leave =
            |op: &Op| matches!(op.action, Instruction::Geometry(Geometry::Go) | Instruction::Fail);
        let has_exit = self.code.ops[top as usize..].iter().any(may_leave);
        let test = self.condition(condition, body, next)?;
        if test == body && !has_exit {
            return Err(at.fault("this `while` never ends: its condition always holds"));
        }
        self.code.ops[top as usize].next = test;
        self.site.within = around;
        Ok(top)
    }

    fn add(&mut self, node: &SExpr, mut next: Label) -> ZrfResult<Label> {
        let (keyword, mut pieces) = node.call();
        let mut add = AddMove { is_copy: keyword.contains("copy"), ..AddMove::default() };
        if keyword.ends_with("partial") {
            add.sequel = Continuation::AnyType;
            if let [rest @ .., last] = pieces
                && self.names.pieces.find(last).is_none()
            {
                (pieces, add.sequel) = (rest, Continuation::OfType(self.names.move_types.declare(last)?));
            }
        }
        if pieces.is_empty() {
            return self.emit(Instruction::Add(add), SquareRef::Here, next, END);
        }
        for piece in pieces.iter().rev() {
            add.promotion = Some(self.names.pieces.known(piece)?);
            next = self.emit(Instruction::Add(add), SquareRef::Here, next, END)?;
            add.keeps_queue = true;
        }
        Ok(next)
    }

    fn set(&mut self, node: &SExpr, next: Label) -> ZrfResult<Label> {
        let (keyword, [name, condition, place @ ..]) = node.call() else {
            return Err(node.unexpected("a name and a condition to set it to"));
        };
        let (actions, place) = if keyword == "set-attribute" {
            let attribute = self.names.attributes.known(name)?;
            let set = |value| Instruction::Queue(MoveEffect::SetAttribute(attribute, value));
            ([set(true), set(false)], self.place(place)?)
        } else {
            let (flag, place) = self.flag(keyword == "set-flag", name, place)?;
            ([Instruction::SetFlag(flag, true), Instruction::SetFlag(flag, false)], place)
        };
        let on = self.emit(actions[0], place, next, next)?;
        let off = self.emit(actions[1], place, next, next)?;
        self.condition(condition, on, off)
    }

    pub fn flag(&mut self, is_plain: bool, name: &SExpr, place: &[SExpr]) -> ZrfResult<(u16, SquareRef)> {
        // The two sorts may share a name.
        let flag = self.names.flags.add(&format!("{is_plain} {}", name.name()?), name.at)?;
        self.board.check_room(self.names.flags.count(), "flags", name.at)?;
        Ok((flag, if is_plain { SquareRef::Square(0) } else { self.place(place)? }))
    }

    fn destination(&self, target: &SExpr) -> ZrfResult<SquareRef> {
        Ok(match target.head() {
            "from" => SquareRef::From,
            "to" => SquareRef::To,
            "mark" => SquareRef::Mark,
            "last-from" => SquareRef::LastFrom,
            "last-to" => SquareRef::LastTo,
            _ => self.place(std::slice::from_ref(target))?,
        })
    }

    /// Reads the direction or square that may end a test or an effect.
    pub fn place(&self, nodes: &[SExpr]) -> ZrfResult<SquareRef> {
        match nodes {
            [] => Ok(SquareRef::Here),
            [node] if node.is_list() => self.board.direction(node).map(SquareRef::Step),
            [node] => (self.board.directions.find(node).map(|named| SquareRef::Step(named * 2)))
                .or_else(|| self.board.squares.find(node).map(SquareRef::Square))
                .ok_or_else(|| node.at.fault(format!("there is no direction or square `{}`", node.head()))),
            [_, extra, ..] => Err(extra.unexpected("`)`")),
        }
    }
}

/// Takes the first of the nodes if it is one of these names.
fn take_name(nodes: &mut &[SExpr], names: &NameTable) -> Option<u16> {
    let number = names.find(nodes.first()?)?;
    *nodes = &nodes[1..];
    Some(number)
}
