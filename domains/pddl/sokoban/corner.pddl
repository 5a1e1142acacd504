; #####
; #.  # 3
; # $ # 2
; #@  # 1
; #####
;  abc

(define (problem corner)
  (:domain sokoban)
  (:objects a1 a2 a3 b1 b2 b3 c1 c2 c3 - cell
            north east south west - direction)
  (:init (agent a1) (crate b2)
         (connected a1 b1 east) (connected b1 a1 west)
         (connected b1 c1 east) (connected c1 b1 west)
         (connected a2 b2 east) (connected b2 a2 west)
         (connected b2 c2 east) (connected c2 b2 west)
         (connected a3 b3 east) (connected b3 a3 west)
         (connected b3 c3 east) (connected c3 b3 west)
         (connected a1 a2 north) (connected a2 a1 south)
         (connected b1 b2 north) (connected b2 b1 south)
         (connected c1 c2 north) (connected c2 c1 south)
         (connected a2 a3 north) (connected a3 a2 south)
         (connected b2 b3 north) (connected b3 b2 south)
         (connected c2 c3 north) (connected c3 c2 south))
  (:goal (crate a3))
  (:metric minimize (total-cost)))
