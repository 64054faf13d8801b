<cycles><mesh P="0 0 0 1 0 0 1 1 0 0 1 0" nverts="4" verts="0 1 2 3" UV="0 0 1 0 1 1 0 1" /></cycles>
