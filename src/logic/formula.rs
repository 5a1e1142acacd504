//! Formulas and clauses.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::symbol::{Functor, Symbol};
use super::term::{Term, Terms, Variables};
use crate::diagnostic::Span;
use crate::watch;

/// How often each variable occurs.
type Uses = BTreeMap<u32, usize>;

fn count_uses(term: Term, terms: &Terms, uses: &mut Uses) {
    terms.each_variable(term, &mut |number| *uses.entry(number).or_default() += 1);
}

/// A goal, such as the body of a clause. Its quantifiers are implicit, as in Prolog.
#[derive(Clone, Debug)]
pub enum Formula {
    Atom(Term, Span),
    /// True when empty.
    And(Vec<Formula>),
    /// False when empty.
    Or(Vec<Formula>),
    /// With the variables that it shares with its surroundings. Any other is local: "there is none".
    Not(Box<Formula>, Vec<u32>),
    /// Test, then and else; and the test's shared variables.
    If(Box<[Formula; 3]>, Vec<u32>),
    /// The `findall` term, its second argument as a formula, and the shared variables of that.
    FindAll(Term, Box<Formula>, Vec<u32>),
    Cut,
}

/// A fact or a rule of a logic program.
#[derive(Clone, Debug)]
pub struct Clause {
    pub head: Term,
    /// None for a fact.
    pub body: Option<Arc<Formula>>,
    /// The names of its variables, by their numbers.
    pub variables: Arc<[Box<str>]>,
    /// The body has a cut or a condition, so its goals run strictly from left to right.
    pub ordered: bool,
    /// The variables of a rule that it leaves open: those that only its head has, and each `_` in a pattern.
    pub open: Arc<[u32]>,
    /// The variables of its head that a proof of its body need not pass to any goal.
    pub open_in_a_branch: Arc<[u32]>,
    /// None for a clause that no text stands behind.
    pub span: Option<Span>,
}

impl Clause {
    pub fn fact(head: Term) -> Self {
        Self {
            head,
            body: None,
            variables: Arc::default(),
            ordered: false,
            open: Arc::default(),
            open_in_a_branch: Arc::default(),
            span: None,
        }
    }

    /// A fact that may have variables, which get no names.
    pub fn open_fact(head: Term, terms: &Terms) -> Self {
        Self { variables: vec!["_".into(); terms.variable_count(head)].into(), ..Self::fact(head) }
    }

    pub fn rule(head: Term, mut body: Formula, variables: Arc<[Box<str>]>, terms: &Terms) -> Self {
        let outside = terms.variables(head);
        body.find_shared(&outside, terms);
        let ordered = body.contains(&mut |part| matches!(part, Formula::Cut | Formula::If(..)));
        let mut uses = Uses::new();
        body.each_term(&mut |term| count_uses(term, terms, &mut uses));
        if ordered {
            body.share_tests(&uses, terms);
        }
        let mut open: Vec<u32> =
            outside.iter().copied().filter(|number| !uses.contains_key(number)).collect();
        body.each_atom(&mut |goal, _| {
            let is_equation = terms.functor(goal) == Some(Functor(Symbol::EQUALS, 2));
            for &argument in terms.arguments(goal).iter().filter(|&&it| is_equation || !terms.is_variable(it))
            {
                terms.each_variable(argument, &mut |number| {
                    if uses.get(&number) == Some(&1) && !outside.contains(&number) {
                        open.push(number);
                    }
                });
            }
        });
        let passed = body.passed_in_every_branch(terms);
        let open_in_a_branch =
            outside.difference(&passed).copied().filter(|it| uses.contains_key(it)).collect();
        Self {
            head,
            body: Some(Arc::new(body)),
            variables,
            ordered,
            open: open.into(),
            open_in_a_branch,
            span: None,
        }
    }

    /// A rule with the variables and the span of this clause.
    pub fn rewritten(&self, head: Term, body: Formula, terms: &Terms) -> Self {
        Self { span: self.span, ..Self::rule(head, body, self.variables.clone(), terms) }
    }

    /// The body, which is `true` for a fact.
    pub fn body_or_true(&self) -> &Formula {
        self.body.as_deref().unwrap_or(const { &Formula::TRUE })
    }

    /// The atoms of its body, from left to right.
    pub fn goals(&self) -> Vec<Term> {
        self.body.as_deref().map(Formula::atoms).unwrap_or_default()
    }

    /// The names of the constants in the arguments of its head and its goals, with repeats.
    pub fn constants<'t>(&self, terms: &'t Terms) -> Vec<&'t str> {
        let mut names = Vec::new();
        for atom in [self.head].into_iter().chain(self.goals()) {
            for &argument in terms.arguments(atom) {
                terms.walk(argument, |term| {
                    names.extend(terms.atom_name(term));
                    true
                });
            }
        }
        names
    }

    pub fn is_ground_fact(&self, terms: &Terms) -> bool {
        self.body.is_none() && terms.is_ground(self.head)
    }

    /// Visits every atom of its body, under negations too.
    pub fn each_goal(&self, mut visit: impl FnMut(Term, Span)) {
        if let Some(body) = &self.body {
            body.each_atom(&mut visit);
        }
    }

    pub fn conjuncts(&self) -> &[Formula] {
        self.body.as_deref().map_or(&[], Formula::conjuncts)
    }
}

impl Formula {
    pub const TRUE: Self = Self::And(Vec::new());
    pub const FALSE: Self = Self::Or(Vec::new());

    pub fn all(conjuncts: Vec<Self>) -> Self {
        <[Self; 1]>::try_from(conjuncts).map_or_else(Self::And, |[only]| only)
    }

    pub fn any(disjuncts: Vec<Self>) -> Self {
        <[Self; 1]>::try_from(disjuncts).map_or_else(Self::Or, |[only]| only)
    }

    pub fn equation(left: Term, right: Term, span: Span, terms: &mut Terms) -> Self {
        Self::Atom(terms.compound(Symbol::EQUALS, &[left, right]), span)
    }

    pub fn negated(self) -> Self {
        Self::Not(Box::new(self), Vec::new())
    }

    pub fn conditional(test: Self, then: Self, otherwise: Self) -> Self {
        Self::If(Box::new([test, then, otherwise]), Vec::new())
    }

    pub fn conjuncts(&self) -> &[Self] {
        if let Self::And(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    pub fn disjuncts(&self) -> &[Self] {
        if let Self::Or(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::And(parts) | Self::Or(parts) => parts,
            Self::Not(inner, _) | Self::FindAll(_, inner, _) => std::slice::from_ref(inner),
            Self::If(parts, _) => &parts[..],
            Self::Atom(..) | Self::Cut => &[],
        }
    }

    pub fn parts_mut(&mut self) -> &mut [Self] {
        match self {
            Self::And(parts) | Self::Or(parts) => &mut parts[..],
            Self::Not(inner, _) | Self::FindAll(_, inner, _) => std::slice::from_mut(&mut **inner),
            Self::If(parts, _) => &mut parts[..],
            Self::Atom(..) | Self::Cut => &mut [],
        }
    }

    /// Whether `test` holds of this formula or of any inside it.
    pub fn contains(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.contains(test))
    }

    pub fn each_atom(&self, visit: &mut impl FnMut(Term, Span)) {
        watch::tick();
        match self {
            Self::Atom(term, span) => visit(*term, *span),
            _ => self.parts().iter().for_each(|part| part.each_atom(visit)),
        }
    }

    pub fn atoms(&self) -> Vec<Term> {
        let mut atoms = Vec::new();
        self.each_atom(&mut |atom, _| atoms.push(atom));
        atoms
    }

    /// Visits terms that together hold every occurrence of a variable in the formula.
    pub fn each_term(&self, visit: &mut impl FnMut(Term)) {
        match self {
            Self::Atom(term, _) | Self::FindAll(term, ..) => visit(*term),
            _ => self.parts().iter().for_each(|part| part.each_term(visit)),
        }
    }

    /// Whether it has a cut that cuts its clause. One in a negation, a test or an aggregate is local to that.
    pub fn has_cut(&self) -> bool {
        match self {
            Self::Cut => true,
            Self::Not(..) | Self::FindAll(..) => false,
            Self::If(parts, _) => parts[1..].iter().any(Self::has_cut),
            _ => self.parts().iter().any(Self::has_cut),
        }
    }

    /// A copy in which the term of each goal is changed. Its lists of shared variables are empty.
    pub fn mapped(&self, change: &mut impl FnMut(Term) -> Term) -> Self {
        let mut all = |parts: &[Self]| parts.iter().map(|part| part.mapped(change)).collect();
        match self {
            Self::And(parts) => Self::And(all(parts)),
            Self::Or(parts) => Self::Or(all(parts)),
            Self::Atom(term, span) => Self::Atom(change(*term), *span),
            Self::Not(inner, _) => inner.mapped(change).negated(),
            Self::If(parts, _) => Self::If(parts.each_ref().map(|it| it.mapped(change)).into(), Vec::new()),
            Self::FindAll(term, inner, _) => {
                Self::FindAll(change(*term), Box::new(inner.mapped(change)), Vec::new())
            }
            Self::Cut => Self::Cut,
        }
    }

    /// The formula as a term, which is how Prolog passes a goal as an argument.
    pub fn to_term(&self, terms: &mut Terms) -> Term {
        let parts: Vec<Term> = self.parts().iter().map(|part| part.to_term(terms)).collect();
        match (self, &parts[..]) {
            (Self::Atom(term, _) | Self::FindAll(term, ..), _) => *term,
            (Self::And(_), [others @ .., last]) => terms.chain(Symbol::AND, others, *last),
            (Self::Or(_), [others @ .., last]) => terms.chain(Symbol::OR, others, *last),
            (Self::If(..), &[test, then, otherwise]) => {
                let first = terms.compound(Symbol::THEN, &[test, then]);
                terms.compound(Symbol::OR, &[first, otherwise])
            }
            (Self::Not(..), _) => terms.compound(Symbol::NOT, &parts),
            (Self::And(_), _) => terms.compound(Symbol::TRUE, &[]),
            (Self::Cut, _) => terms.compound(Symbol::CUT, &[]),
            _ => terms.compound(Symbol::FAIL, &[]),
        }
    }

    /// Where its first atom stands.
    pub fn span(&self) -> Option<Span> {
        match self {
            Self::Atom(_, span) => Some(*span),
            _ => self.parts().iter().find_map(Self::span),
        }
    }

    /// The variables that a proof of this formula may bind: those outside its negations.
    pub fn bindable(&self, terms: &Terms) -> Variables {
        let mut found = Variables::new();
        match self {
            Self::Atom(term, _) => terms.each_variable(*term, &mut |number| _ = found.insert(number)),
            Self::FindAll(term, inner, _) => {
                if let Some((Symbol::BAGOF | Symbol::SETOF, &[template, goal, _])) = terms.parts(*term) {
                    found = &inner.bindable(terms) & &terms.free_variables(template, goal);
                }
                terms.each_variable(terms.arguments(*term)[2], &mut |number| _ = found.insert(number));
            }
            Self::Not(..) => {}
            _ => found.extend(self.parts().iter().flat_map(|part| part.bindable(terms))),
        }
        found
    }

    /// The variables that every proof of this formula passes to some goal outside a negation.
    pub fn passed_in_every_branch(&self, terms: &Terms) -> Variables {
        let of = |part: &Self| part.passed_in_every_branch(terms);
        match self {
            Self::And(parts) => parts.iter().flat_map(of).collect(),
            Self::Or(parts) => parts.iter().map(of).reduce(|one, other| &one & &other).unwrap_or_default(),
            Self::If(parts, _) => &(&of(&parts[0]) | &of(&parts[1])) & &of(&parts[2]),
            _ => self.bindable(terms),
        }
    }

    pub fn mentioned(&self, terms: &Terms) -> Variables {
        let mut found = self.bindable(terms);
        self.each_atom(&mut |term, _| terms.each_variable(term, &mut |number| _ = found.insert(number)));
        found
    }

    /// Tells each test which of its variables the head or a goal beside it may bind.
    fn find_shared(&mut self, outside: &Variables, terms: &Terms) {
        let shared_by = |part: &Self| &part.mentioned(terms) & outside;
        match self {
            Self::And(parts) => Self::find_shared_among(parts, outside, terms),
            Self::Or(parts) => parts.iter_mut().for_each(|part| part.find_shared(outside, terms)),
            Self::If(parts, shared) => {
                shared.extend(shared_by(&parts[0]));
                Self::find_shared_among(&mut parts[..2], outside, terms);
                parts[2].find_shared(outside, terms);
            }
            Self::Not(inner, shared) => {
                shared.extend(shared_by(inner));
                inner.find_shared(outside, terms);
            }
            Self::FindAll(term, inner, shared) => {
                let mut inputs = shared_by(inner);
                terms.each_variable(terms.arguments(*term)[0], &mut |number| _ = inputs.remove(&number));
                shared.extend(inputs);
                inner.find_shared(outside, terms);
            }
            Self::Atom(..) | Self::Cut => {}
        }
    }

    /// Adds to the shared variables of each test those that occur outside its conditional in any way.
    fn share_tests(&mut self, uses: &Uses, terms: &Terms) {
        if let Self::If(parts, shared) = self {
            let mut inside = Uses::new();
            parts.iter().for_each(|part| part.each_term(&mut |term| count_uses(term, terms, &mut inside)));
            for number in parts[0].mentioned(terms) {
                if inside.get(&number) < uses.get(&number) && !shared.contains(&number) {
                    shared.push(number);
                }
            }
        }
        self.parts_mut().iter_mut().for_each(|part| part.share_tests(uses, terms));
    }

    fn find_shared_among(conjuncts: &mut [Self], outside: &Variables, terms: &Terms) {
        let bindable: Vec<Variables> = conjuncts.iter().map(|conjunct| conjunct.bindable(terms)).collect();
        let mut binders = BTreeMap::new();
        bindable.iter().flatten().for_each(|&number| *binders.entry(number).or_insert(0) += 1);
        for (conjunct, own) in conjuncts.iter_mut().zip(&bindable) {
            let is_bound_beside = |number: &u32| {
                binders.get(number).is_some_and(|&count| count > usize::from(own.contains(number)))
            };
            let mut around = conjunct.mentioned(terms);
            around.retain(|number| outside.contains(number) || is_bound_beside(number));
            conjunct.find_shared(&around, terms);
        }
    }
}
