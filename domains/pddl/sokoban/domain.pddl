; Sokoban with crates that have no names. Walking is free, so the least cost is the fewest pushes.

(define (domain sokoban)
  (:requirements :typing :negative-preconditions :action-costs)
  (:types cell direction)
  (:predicates (agent ?here - cell) (crate ?here - cell) (connected ?from ?to - cell ?way - direction))
  (:functions (total-cost))

  (:action move
    :parameters (?from ?to - cell ?way - direction)
    :precondition (and (agent ?from) (connected ?from ?to ?way) (not (crate ?to)))
    :effect (and (not (agent ?from)) (agent ?to)))

  (:action push
    :parameters (?from ?next ?beyond - cell ?way - direction)
    :precondition (and (agent ?from) (connected ?from ?next ?way) (crate ?next)
                       (connected ?next ?beyond ?way) (not (crate ?beyond)))
    :effect (and (not (agent ?from)) (agent ?next) (not (crate ?next)) (crate ?beyond)
                 (increase (total-cost) 1))))
