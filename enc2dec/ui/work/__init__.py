"""Work that is too long for a page, and the results that are kept of it.

jobs.py, pool.py, worker.py   one job, the processes that jobs run in, and their far end
shared_jobs.py                one job for all who ask for the same
background.py                 a page's own jobs
cache.py, footprint.py        the shared results, and what they weigh
"""
