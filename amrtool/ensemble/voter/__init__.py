"""A vote that learns from gold how often each part is right.

`features` describes the parts, and `memory` what the training data say of their labels. `model`
turns both into probabilities, which the vote's search takes in place of shares. `training` fits
that, `checkpoint` stores it, and `systems` checks that it is given the systems that it knows.
"""
