"""The one Python player of checkpoints. It needs only NumPy.

`sweep export --policy` joins player.py and all that it imports into one file, policy.py. So these
modules import each other only as `from .module import names`, on one line, and no two define the
same name. To add a kind of policy, write its Decide in a file of its own, as the agent's Greedy is
in Go, and list it in player.py.
"""
