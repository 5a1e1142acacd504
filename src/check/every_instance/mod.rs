//! What is true of a theory on every instance, and not only on its own.

mod instances;
mod reference_theory;
mod replay;
mod small_levels;
mod sokoban;
mod verdict;

pub use self::instances::instance_predicates;
pub use self::reference_theory::{ReferenceTheory, against_theory};
pub use self::sokoban::{ProvedSokoban, SokobanProof, against_sokoban, own_reference};
use super::finding::{Diagnosis, InvariantStatus};
use super::mapping::Mapping;
use crate::logic::{Functor, Term};
use crate::proof::Induction;
use crate::search::Budget;
use crate::stop::Stop;
use crate::theory::{ActionTheory, Theory};

/// Marks the declared invariants that can be proved. For a theory that is Sokoban they must hold on every level.
/// For any other, the instances that count are those whose start meets all that are not broken.
pub fn prove_invariants(
    theory: &Theory,
    mapping: Option<Mapping>,
    budget: &Budget,
    diagnosis: &mut Diagnosis,
) -> Result<(), Stop> {
    let invariants = &mut diagnosis.invariants;
    if theory.rules.is_datalog()
        || invariants.iter().all(|invariant| invariant.status == InvariantStatus::Broken)
    {
        return Ok(());
    }
    let mapping = mapping.filter(|mapping| mapping.keeps_what_is_behind(theory, Functor::INVARIANT));
    let on_every_level =
        mapping.map(|mut mapping| sokoban::proved_invariants(&mut mapping, budget)).transpose()?;
    let proved = match on_every_level.flatten() {
        Some(proved) => proved,
        None => {
            let mut domain = instances::reference_domain(&ActionTheory::new(theory));
            let is_broken = |name: String| {
                invariants.iter().any(|it| it.name == name && it.status == InvariantStatus::Broken)
            };
            let is_invariant = |goal: Term| theory.terms.functor(goal) == Some(Functor::INVARIANT);
            let mut clauses = theory.rules.own_predicates().flat_map(|predicate| predicate.clauses());
            let is_called = clauses.any(|clause| clause.goals().into_iter().any(is_invariant));
            // A broken one must not be assumed, and to take it out would change the rules that call it.
            if is_called && invariants.iter().any(|it| it.status == InvariantStatus::Broken) {
                return Ok(());
            }
            domain.rules.remove_clauses(|clause, terms| {
                terms.functor(clause.head) == Some(Functor::INVARIANT)
                    && is_broken(terms.show(terms.arguments(clause.head)[0]))
            });
            let mut induction = Induction::new(&domain, &domain, None, budget)?;
            induction.proved_invariants()?.into_iter().map(|name| induction.terms().show(name)).collect()
        }
    };
    for invariant in
        invariants.iter_mut().filter(|it| it.status != InvariantStatus::Broken && proved.contains(&it.name))
    {
        invariant.status = InvariantStatus::Proved;
    }
    Ok(())
}
