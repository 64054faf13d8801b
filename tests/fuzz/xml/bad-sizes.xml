<cycles><mesh P="0 0 0" nverts="4294967295 4" verts="0 0 0" /></cycles>
