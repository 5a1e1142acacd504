; Walkers cross a narrow bridge at night. It bears two at a time, who need the one lantern and go at the slower pace.

(define (domain bridge)
  (:requirements :typing :equality :negative-preconditions :action-costs)
  (:types walker bank)
  (:predicates (at ?who - walker ?where - bank)
               (lantern-at ?where - bank)
               (slower ?one ?other - walker))
  (:functions (total-cost) (minutes ?who - walker))

  (:action cross-alone
    :parameters (?who - walker ?from ?to - bank)
    :precondition (and (at ?who ?from) (lantern-at ?from) (not (= ?from ?to)))
    :effect (and (not (at ?who ?from)) (at ?who ?to)
                 (not (lantern-at ?from)) (lantern-at ?to)
                 (increase (total-cost) (minutes ?who))))

  (:action cross-together
    :parameters (?slow ?fast - walker ?from ?to - bank)
    :precondition (and (slower ?slow ?fast) (at ?slow ?from) (at ?fast ?from)
                       (lantern-at ?from) (not (= ?from ?to)))
    :effect (and (not (at ?slow ?from)) (at ?slow ?to)
                 (not (at ?fast ?from)) (at ?fast ?to)
                 (not (lantern-at ?from)) (lantern-at ?to)
                 (increase (total-cost) (minutes ?slow)))))
