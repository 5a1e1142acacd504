//! Puts proofs and replays together into what a check says of every instance.

use super::replay::Replays;
use crate::check::draft::Draft;
use crate::check::finding::{Diagnosis, EveryInstance};
use crate::diagnostic::{Code, Span};
use crate::logic::Functor;
use crate::proof::{Claim, Induction, Obligation, Obstacle, Side};
use crate::stop::Stop;
use crate::theory::Theory;

/// The claims that matter and are not proved, without those that no story could refute.
pub fn open_claims(induction: &mut Induction, obligations: &[Obligation]) -> Result<Vec<Claim>, Stop> {
    let failed = || obligations.iter().filter(|it| it.matters && it.attempt.is_err());
    let has_other_poss = failed().any(|it| matches!(it.claim, Claim::Poss(_)));
    let mut open = Vec::new();
    for Obligation { claim, .. } in failed() {
        if !(has_other_poss && induction.is_right_where_both_act(claim)?) {
            open.push(claim.clone());
        }
    }
    Ok(open)
}

/// Whether every claim that matters has a proof.
pub fn are_proved(obligations: &[Obligation]) -> bool {
    obligations.iter().all(|it| !it.matters || it.attempt.is_ok())
}

/// `diagnosis.generality` must say whether the goal belongs to the instance.
pub fn conclude(theory: &Theory, obligations: &[Obligation], replays: Replays, diagnosis: &mut Diagnosis) {
    let status = |obligation: &Obligation| match obligation.attempt {
        _ if replays.refuted.contains(&obligation.claim) => EveryInstance::Refuted,
        Ok(()) => EveryInstance::Proved,
        Err(_) => EveryInstance::Unknown,
    };
    let counted = obligations.iter().filter(|it| it.matters || it.attempt.is_ok());
    diagnosis.generality.claims = counted.map(|it| (it.claim.clone(), status(it))).collect();
    let has_failed = replays.has_failed;
    replays.report(diagnosis);
    let unproved = obligations
        .iter()
        .filter(|it| it.matters)
        .find_map(|it| Some((&it.claim, it.attempt.as_ref().err()?)));
    diagnosis.every_instance = Some(match unproved {
        _ if has_failed || diagnosis.matches_reference == Some(false) => EveryInstance::Refuted,
        Some((claim, obstacle)) => {
            add_unproved(theory, claim, obstacle, diagnosis);
            EveryInstance::Unknown
        }
        None if diagnosis.generality.has_own_goal => {
            let span = theory.rules.clauses(Functor::GOAL).first().and_then(|goal| goal.span);
            add_note(
                theory,
                Code::OneInstance,
                span,
                "the goal is about the theory's own instance, so it was compared on no other",
                diagnosis,
            );
            EveryInstance::Unknown
        }
        None => EveryInstance::Proved,
    });
}

fn add_unproved(theory: &Theory, claim: &Claim, obstacle: &Obstacle, diagnosis: &mut Diagnosis) {
    let (span, whose) = match obstacle.place {
        Some((Side::Ours, span)) => (Some(span), ""),
        Some((Side::Reference, _)) => (None, " in the reference"),
        None => (None, ""),
    };
    let cause = match &obstacle.construct {
        Some(construct) => format!("a proof cannot follow {construct}{whose}"),
        None => "it does not follow from what is assumed of a well-formed instance".into(),
    };
    add_note(
        theory,
        Code::Unproved,
        span,
        &format!("{claim} is not proved right on every instance: {cause}"),
        diagnosis,
    );
}

/// Says why no more is known. Once the theory is refuted, that is of no interest.
pub fn add_note(theory: &Theory, code: Code, span: Option<Span>, message: &str, diagnosis: &mut Diagnosis) {
    if diagnosis.matches_reference != Some(false) {
        diagnosis.findings.push(Draft::note(code, span, message).finish(theory, None));
    }
}
