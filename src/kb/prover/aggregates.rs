//! Goals that gather all the answers of another: `findall` and its kin.

use std::cmp::Ordering;

use super::opaque::require_no_opaque;
use super::{Flow, Next, Proof, Prover, Scope};
use crate::hash::Map;
use crate::kb::storage::Detail;
use crate::logic::{Formula, FramedTerm, Symbol, Term, distinct};
use crate::stop::Stop;
use crate::theory::builtins::arithmetic::{Number, evaluate};
use crate::theory::builtins::functions::{is_number, sort_into_set};

/// The instances of a template for one value of the free variables.
#[derive(Default)]
struct Bag {
    items: Vec<Term>,
    /// One entry for each variable of that value, and then of the items.
    variables: Vec<u32>,
    /// What `dif/2` still keeps apart, in terms of those variables.
    disequalities: Vec<[Term; 2]>,
}

/// The goal of an aggregate, and what to collect from each of its proofs.
#[derive(Clone, Copy)]
struct Collection<'a> {
    template: FramedTerm,
    goal: &'a Formula,
    scope: Scope,
}

impl<'a> Prover<'a> {
    pub fn find_all(&mut self, call: Term, goal: &'a Formula, scope: Scope, next: Next<'_, 'a>) -> Proof {
        let Some((name, &[template, _, result])) = self.terms.parts(call) else { return Ok(Flow::More) };
        let collection = Collection { template: scope.of(template), goal, scope };
        let result = scope.of(result);
        let mut bag = match name {
            Symbol::BAGOF | Symbol::SETOF => return self.bag_of(call, collection, result, next),
            Symbol::AGGREGATE_ALL => {
                let mut bag = Bag::default();
                let value = self.aggregate_all(collection, &mut bag).map_err(|stop| stop.at(goal.span()))?;
                let Some(value) = value else { return Ok(Flow::More) };
                return self.unify_with_items(result, value, &bag, next);
            }
            _ => self.bag(collection, Detail::Repeats)?,
        };
        if name != Symbol::FINDALL {
            bag.items = distinct(bag.items);
        }
        if name == Symbol::COUNT_OF_ALL {
            return self.unify_number(result, bag.items.len() as i64, next);
        }
        let list = self.terms.list(&bag.items);
        self.unify_with_items(result, list, &bag, next)
    }

    /// Unifies with a term that is made of the bag's items.
    fn unify_with_items(&mut self, result: FramedTerm, term: Term, bag: &Bag, next: Next<'_, 'a>) -> Proof {
        let variables = bag.variables.len().max(self.terms.variable_count(term));
        self.with_open_variables(variables, |prover, scope| {
            let pairs: Vec<[FramedTerm; 2]> =
                bag.disequalities.iter().map(|pair| pair.map(|side| scope.of(side))).collect();
            prover.with_disequalities(&pairs, &mut |prover| prover.unify(result, scope.of(term), next))
        })
    }

    /// `bagof` and `setof`, which have an answer for each value of the goal's free variables.
    fn bag_of(
        &mut self,
        call: Term,
        collection: Collection<'a>,
        result: FramedTerm,
        next: Next<'_, 'a>,
    ) -> Proof {
        let mut unbound = Vec::new();
        let call = self.work.bindings.resolve(self.terms, collection.scope.of(call), &mut unbound)?;
        let Some((name, &[template, goal, _])) = self.terms.parts(call) else { return Ok(Flow::More) };
        let free = self.terms.free_variables(template, goal).into_iter();
        let free = Vec::from_iter(free.map(|number| self.variable_in(unbound[number as usize])));
        self.with_compound(Symbol::CARET, &free, |prover, witness| {
            let detail = if name == Symbol::SETOF { Detail::Set } else { Detail::Repeats };
            let mut bags = Vec::from_iter(prover.bags(witness, collection, detail)?);
            if bags.len() > 1 {
                prover.require_comparable(&Vec::from_iter(bags.iter().map(|bag| bag.0)))?;
                bags.sort_by(|left, right| prover.terms.compare(left.0, right.0));
            }
            prover.try_each(bags, |prover, (value, mut bag)| {
                if name == Symbol::SETOF {
                    prover.require_comparable(&bag.items)?;
                    sort_into_set(&mut bag.items, prover.terms);
                }
                let list = prover.terms.list(&bag.items);
                let answer = prover.terms.compound(Symbol::AND, &[value, list]);
                prover.with_compound(Symbol::AND, &[witness, result], |prover, both| {
                    prover.unify_with_items(both, answer, &bag, next)
                })
            })
        })
    }

    /// None where there is no answer to take the largest or the smallest of.
    /// If the result is a list of the answers, `bag` gets them.
    fn aggregate_all(&mut self, collection: Collection<'a>, bag: &mut Bag) -> Result<Option<Term>, Stop> {
        let kind = self.work.bindings.follow(self.terms, collection.template);
        let name = self.terms.functor(kind.term).map_or("", |functor| self.terms.name(functor.0)).to_owned();
        let arguments = self.terms.arguments(kind.term).to_vec();
        let of = |template: Term| Collection { template: kind.with(template), ..collection };
        let wanted = if name == "max" { Ordering::Greater } else { Ordering::Less };
        match (name.as_str(), &arguments[..]) {
            ("count", []) => {
                let count = self.bag(collection, Detail::Repeats)?.items.len();
                Ok(Some(self.terms.integer(count as i64)))
            }
            ("bag", &[template]) => {
                *bag = self.bag(of(template), Detail::Repeats)?;
                Ok(Some(self.terms.list(&bag.items)))
            }
            ("set", &[template]) => {
                *bag = self.bag(of(template), Detail::Set)?;
                self.require_comparable(&bag.items)?;
                sort_into_set(&mut bag.items, self.terms);
                Ok(Some(self.terms.list(&bag.items)))
            }
            ("sum", &[expression]) => {
                let items = self.bag(of(expression), Detail::Repeats)?.items;
                self.require_comparable(&items)?;
                let zero = self.terms.integer(0);
                let sum = items.into_iter().fold(zero, |sum, item| self.terms.named("+", &[sum, item]));
                Ok(Some(evaluate(sum, self.terms).map_err(Stop::input)?.to_term(self.terms)))
            }
            ("max" | "min", [_] | [_, _]) => {
                let mut best = self.extremes(collection, wanted, Detail::Set)?;
                // Only a tie shows the order of the answers: the first wins.
                if best.iter().any(|&other| other != best[0]) {
                    best = self.extremes(collection, wanted, Detail::Repeats)?;
                }
                Ok(best.first().copied())
            }
            _ => {
                let kind = self.value(kind)?;
                let kind = self.terms.show(kind);
                let advice = "it takes count, sum, max, min, bag or set";
                Err(Stop::input(format!("aggregate_all/3 with {kind} is not supported; {advice}")))
            }
        }
    }

    /// For a template such as `max(E)` or `max(E, Witness)`: the result that each of the best answers would give.
    fn extremes(
        &mut self,
        collection: Collection<'a>,
        wanted: Ordering,
        detail: Detail,
    ) -> Result<Vec<Term>, Stop> {
        let mut extremes = Vec::new();
        let mut best: Option<Number> = None;
        for item in self.bag(collection, detail)?.items {
            let Some((name, &[expression, ref witness @ ..])) = self.terms.parts(item) else { continue };
            let witness = witness.first().copied();
            self.require_comparable(&[expression])?;
            if witness.is_some() && !is_number(self.terms, expression) {
                return Err(self.wrong_argument("aggregate_all/3", "a number", expression));
            }
            let number = evaluate(expression, self.terms).map_err(Stop::input)?;
            let order = best.map_or(wanted, |best| number.compare(best));
            if order == wanted {
                best = Some(number);
                extremes.clear();
            }
            if order != wanted.reverse() {
                let value = number.to_term(self.terms);
                extremes.push(witness.map_or(value, |witness| self.terms.compound(name, &[value, witness])));
            }
        }
        Ok(extremes)
    }

    fn bag(&mut self, collection: Collection<'a>, detail: Detail) -> Result<Bag, Stop> {
        let no_witness = FramedTerm::ground(self.terms.list(&[]));
        Ok(self.bags(no_witness, collection, detail)?.into_values().next().unwrap_or_default())
    }

    /// The instances of the template, by the value of the witness.
    fn bags(
        &mut self,
        witness: FramedTerm,
        collection: Collection<'a>,
        detail: Detail,
    ) -> Result<Map<Term, Bag>, Stop> {
        let mut bags = Map::<Term, Bag>::default();
        let mut has_own_variables = false;
        let disequalities_before = self.disequalities.len();
        self.gather(collection.goal, collection.scope, detail, &mut |prover| {
            let undecided = prover.undecided_since(disequalities_before)?;
            let mut shared = Vec::new();
            let bindings = &mut prover.work.bindings;
            let bag = bags.entry(bindings.resolve(prover.terms, witness, &mut shared)?).or_default();
            // The items of a bag share the witness's variables. No other may match one of an earlier item.
            bag.variables.fill(u32::MAX);
            bag.variables.splice(..shared.len().min(bag.variables.len()), shared.iter().copied());
            bag.items.push(bindings.resolve(prover.terms, collection.template, &mut bag.variables)?);
            has_own_variables |= bag.variables.len() > shared.len();
            for [left, right] in undecided {
                let left = bindings.resolve(prover.terms, left, &mut bag.variables)?;
                let right = bindings.resolve(prover.terms, right, &mut bag.variables)?;
                bag.disequalities.push([left, right]);
            }
            bindings.effort += 64;
            Ok(Flow::More)
        })?;
        // Two answers with variables of their own differ, so even a set shows how often they come.
        if has_own_variables && detail != Detail::Repeats {
            return self.bags(witness, collection, Detail::Repeats);
        }
        Ok(bags)
    }

    /// An opaque constant has no place in the standard order, and no value as a number.
    fn require_comparable(&self, items: &[Term]) -> Result<(), Stop> {
        items.iter().try_for_each(|&item| require_no_opaque(item, self.terms))
    }
}
