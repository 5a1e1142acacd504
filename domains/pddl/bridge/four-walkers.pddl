; The least cost is 17. To send the fastest walker back each time costs 19.

(define (problem four-walkers)
  (:domain bridge)
  (:objects scout cook smith elder - walker
            near far - bank)
  (:init (at scout near) (at cook near) (at smith near) (at elder near) (lantern-at near)
         (= (minutes scout) 1) (= (minutes cook) 2) (= (minutes smith) 5) (= (minutes elder) 10)
         (slower cook scout) (slower smith scout) (slower smith cook)
         (slower elder scout) (slower elder cook) (slower elder smith))
  (:goal (forall (?who - walker) (at ?who far)))
  (:metric minimize (total-cost)))
