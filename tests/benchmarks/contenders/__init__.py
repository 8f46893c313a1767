"""One module per library, imported only in a worker, in the environment that holds the library.

A module has `PACKAGES` (the versions to record), `WARM_UP` (settings that make a run short) and
`train(ratings, **settings)`, which is the call that is timed. It returns a model with
`predict(users, items)`, `recommend(users, k)` or both, as `fit` does. myFM has `run_chain` instead,
RecTools and LightFM have `climb`, and the index has `build`.
"""
