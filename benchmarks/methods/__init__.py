"""The experiments of Mukunoki (1999) and of Obeid, Jedynak and Daoudi (2001), rerun."""
