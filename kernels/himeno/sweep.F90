! One sweep in Fortran. The build compiles it for each precision (REAL_KIND), each time under another SWEEP name:
! once as it is, when the directives are comments, and once with OpenACC, when the arrays are on the card.
function SWEEP(row, nk, nj, ni, first_i, last_i, &
    a0, a1, a2, a3, b0, b1, b2, c0, c1, c2, bnd, wrk1, p, next, row_sums) result(gosa) bind(C)
  use, intrinsic :: iso_c_binding
  implicit none
  integer(c_int), value :: row, nk, nj, ni, first_i, last_i
  real(REAL_KIND), dimension(row, nj, ni), intent(in) :: a0, a1, a2, a3, b0, b1, b2, c0, c1, c2, bnd, wrk1, p
  real(REAL_KIND), intent(inout) :: next(row, nj, ni)
  real(c_double), intent(inout) :: row_sums(nj, ni)
  real(c_double) :: gosa, squares
  real(REAL_KIND), parameter :: omega = real(0.8_c_double, REAL_KIND)
  real(REAL_KIND) :: s, r
  integer :: i, j, k

  ! The first index runs fastest, so p(k, j, i) is C's p[i][j][k].
  !$acc parallel loop gang worker collapse(2) num_gangs(nj * ni / 4 + 1) num_workers(4) vector_length(32) &
  !$acc private(squares) present(a0, a1, a2, a3, b0, b1, b2, c0, c1, c2, bnd, wrk1, p, next, row_sums)
  do i = first_i, last_i
    do j = 2, nj - 1
      squares = 0
      !$acc loop vector private(s, r) reduction(+:squares)
      do k = 2, nk - 1
        s = a0(k, j, i) * p(k, j, i + 1) + a1(k, j, i) * p(k, j + 1, i) + a2(k, j, i) * p(k + 1, j, i) &
          + b0(k, j, i) * (p(k, j + 1, i + 1) - p(k, j - 1, i + 1) - p(k, j + 1, i - 1) + p(k, j - 1, i - 1)) &
          + b1(k, j, i) * (p(k + 1, j + 1, i) - p(k + 1, j - 1, i) - p(k - 1, j + 1, i) + p(k - 1, j - 1, i)) &
          + b2(k, j, i) * (p(k + 1, j, i + 1) - p(k + 1, j, i - 1) - p(k - 1, j, i + 1) + p(k - 1, j, i - 1)) &
          + c0(k, j, i) * p(k, j, i - 1) + c1(k, j, i) * p(k, j - 1, i) + c2(k, j, i) * p(k - 1, j, i) &
          + wrk1(k, j, i)
        r = (s * a3(k, j, i) - p(k, j, i)) * bnd(k, j, i)
        next(k, j, i) = p(k, j, i) + omega * r
        squares = squares + real(r, c_double)**2
      end do
      row_sums(j, i) = squares
    end do
  end do

  ! A reduction over as many gangs as there are rows would be slow.
  gosa = 0
  !$acc parallel loop gang worker vector collapse(2) num_gangs(8) present(row_sums) reduction(+:gosa)
  do i = first_i, last_i
    do j = 2, nj - 1
      gosa = gosa + row_sums(j, i)
    end do
  end do
end function
