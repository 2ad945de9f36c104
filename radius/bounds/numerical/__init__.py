"""The numerical regret bound for mvn-ts. It is ours, not the paper's; docs/proof.md proves it.

Call an episode *low* if its winning sample scores at most a level c. Then for any set S of options

    Σ_{a in S} E[N_a]  ≤  H(c) + Σ_{a in S} B_a(c),

where H bounds the low episodes (`low_episodes`) and B_a the plays of a in the others
(`high_plays`). The regret is a positive sum of such counts, over the sets of the k worst options.
"""

from radius.bounds.numerical.regret_sum import NumericalBound, numerical_bound, trivial_fallback

__all__ = ["NumericalBound", "numerical_bound", "trivial_fallback"]
